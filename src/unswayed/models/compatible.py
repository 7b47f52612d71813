"""A server that speaks OpenAI's protocol. If it is a proxy, it may say what each call cost."""

from decimal import Decimal

from openai.types import CompletionUsage
from openai.types.chat import ChatCompletion, ChatCompletionChunk
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIStreamedResponse
from pydantic_ai.usage import RequestUsage


class CompatibleModel(OpenAIChatModel):
    def _map_usage(self, response: ChatCompletion) -> RequestUsage:
        return _with_cost(super()._map_usage(response), response.usage)

    @property
    def streamed_response_cls(self) -> type[OpenAIStreamedResponse]:
        return _Stream


class _Stream(OpenAIStreamedResponse):
    def _map_usage(self, response: ChatCompletionChunk) -> RequestUsage:
        return _with_cost(super()._map_usage(response), response.usage)


def _with_cost(usage: RequestUsage, reported: CompletionUsage | None) -> RequestUsage:
    cost = getattr(reported, "cost", None)
    if isinstance(cost, int | float) and 0 <= cost < float("inf"):
        usage.cost = Decimal(str(cost))
    return usage
