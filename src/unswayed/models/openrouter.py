"""OpenRouter sends errors inside a 200, with the real cause and the time to retry in metadata."""

from typing import Any

from openai.types.chat import ChatCompletion
from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.models.openrouter import OpenRouterModel, OpenRouterStreamedResponse

from unswayed.models.compatible import WholeIfDone


class OpenRouter(OpenRouterModel):
    def validate_completion(self, response: ChatCompletion) -> Any:
        try:
            return super().validate_completion(response)
        except ModelHTTPError as error:  # pydantic-ai keeps only its message.
            error.body = getattr(response, "error", None) or error.body
            raise

    @property
    def streamed_response_cls(self) -> type[OpenRouterStreamedResponse]:
        return _Stream


class _Stream(WholeIfDone, OpenRouterStreamedResponse):
    pass
