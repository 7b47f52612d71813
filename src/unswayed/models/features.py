"""What a profile says of a model and its server, beyond the fields that pydantic-ai has."""

from copy import copy
from typing import cast

from pydantic_ai.models import Model
from pydantic_ai.profiles.openai import OpenAIModelProfile


class Features(OpenAIModelProfile, total=False):
    """What is not said is supported."""

    supports_temperature: bool
    supports_seed: bool
    supports_system_role: bool
    # Whether a structured answer can be asked for as a forced call of a tool.
    supports_tool_output: bool
    supports_streaming: bool
    supports_stream_options: bool
    # Whether a reply may be longer than its answer needs, since hidden reasoning counts too.
    has_room_to_reason: bool
    max_output_tokens: int
    # For a prompt that names none.
    default_temperature: float
    # Whether a request can ask for the window that it needs, as on Ollama's own API.
    sets_window: bool
    # Whether the server might drop part of a prompt and not say so.
    may_cut_prompt: bool


def of(model: Model) -> Features:
    return cast(Features, model.profile)


def changed(model: Model, features: Features) -> Model:
    """The same model and connection, under an amended profile."""
    twin = copy(model)
    twin.profile = of(model) | features
    return twin
