"""OpenRouter sends errors inside a 200, with the real cause and the time to retry in metadata."""

from typing import Any

from openai.types.chat import ChatCompletion
from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.models.openrouter import OpenRouterModel


class OpenRouter(OpenRouterModel):
    def validate_completion(self, response: ChatCompletion) -> Any:
        try:
            return super().validate_completion(response)
        except ModelHTTPError as error:  # pydantic-ai keeps only its message.
            error.body = getattr(response, "error", None) or error.body
            raise
