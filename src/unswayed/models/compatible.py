"""A server that speaks OpenAI's protocol. If it is a proxy, it may say what each call cost."""

from decimal import Decimal
from typing import Any

from openai import omit
from openai.types import CompletionUsage
from openai.types.chat import ChatCompletion, ChatCompletionChunk
from pydantic_ai.messages import FinishReason
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIStreamedResponse
from pydantic_ai.usage import RequestUsage

from unswayed.models import reply_size


class CompatibleModel(OpenAIChatModel):
    def _map_usage(self, response: ChatCompletion) -> RequestUsage:
        return _with_cost(super()._map_usage(response), response.usage)

    def _get_stream_options(self, model_settings: Any) -> Any:
        is_supported = self.profile.get("supports_stream_options", True)
        return super()._get_stream_options(model_settings) if is_supported else omit

    @property
    def streamed_response_cls(self) -> type[OpenAIStreamedResponse]:
        return _Stream


class WholeIfDone(OpenAIStreamedResponse):
    """Some servers never give a finish reason. Their streams are whole if they close properly."""

    def _missing_finish_reason(self) -> FinishReason:
        size = reply_size.current()
        if not size.is_done:
            return "error"
        return "length" if self._usage.output_tokens >= size.tokens else "stop"


class _Stream(WholeIfDone):
    def _map_usage(self, response: ChatCompletionChunk) -> RequestUsage:
        return _with_cost(super()._map_usage(response), response.usage)


def _with_cost(usage: RequestUsage, reported: CompletionUsage | None) -> RequestUsage:
    cost = getattr(reported, "cost", None)
    if isinstance(cost, int | float) and 0 <= cost < float("inf"):
        usage.cost = Decimal(str(cost))
    return usage
