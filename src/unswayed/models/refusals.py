"""What a refusal shows of a model's profile, so that the same question can be put another way."""

import re
from collections.abc import Iterator
from typing import cast

from unswayed.models import failures, request_style
from unswayed.models.calls import Prompt
from unswayed.models.features import Features

# In tokens. A limit on the reply is not halved below this.
SHORTEST_REPLY = 500

_ABOUT_LIMIT = re.compile(r"max(imum)?[_ ]?((completion|output|new)[_ ]?)?tokens")
# The words of a refusal, and what they show that the model lacks.
_LACKS = {
    "supports_temperature": r"temperature",
    "supports_seed": r"\bseed",
    "supports_stream_options": r"stream_?options|include_usage",
    "supports_streaming": r"\bstream",
    "supports_cache": r"cache_(control|options|breakpoint)|caching",
    "supports_system_role": r"system (role|message|prompt)|developer instruction|must alternate",
}
_SAMPLING = ("supports_temperature", "supports_seed")
_STREAMING = ("supports_stream_options", "supports_streaming")


def lesson(
    error: Exception, profile: Features, prompt: Prompt, *, has_schema: bool, streamed: bool
) -> Features | None:
    """The change to the profile that is worth a try. Each takes something away, so they run out."""
    if _is_about_this_prompt(error):
        return _shorter(profile, prompt, failures.affordable(error))
    if not failures.is_about_the_request(error):
        return None
    words = failures.said(error).lower()
    renamed = Features(openai_chat_supports_max_completion_tokens=True)
    if "use 'max_completion_tokens'" in words and not renamed.items() <= profile.items():
        return renamed
    used = set(_in_use(profile, prompt, streamed))
    named = [name for name, about in _LACKS.items() if re.search(about, words)]
    reshaped = _reshaped(profile, prompt) if has_schema else None
    is_about_limit = _ABOUT_LIMIT.search(words)
    is_about_schema = failures.ABOUT_SCHEMA.search(words)
    ways = [
        *(_without(name) for name in named if name in used),
        _shorter(profile, prompt, None) if is_about_limit else None,
        reshaped if is_about_schema else None,
    ]
    if not (named or is_about_limit or is_about_schema):  # It does not say what it minds.
        ways = [
            _without(*used.intersection(_SAMPLING)),
            *(_without(name) for name in _STREAMING if name in used),
            reshaped,
        ]
    return next(filter(None, ways), None)


def holds_for_other_calls(error: Exception, lesson: Features) -> bool:
    return not _is_about_this_prompt(error) and "max_output_tokens" not in lesson


def _is_about_this_prompt(error: Exception) -> bool:
    return failures.is_too_long(error) or failures.affordable(error) is not None


def _in_use(profile: Features, prompt: Prompt, streamed: bool) -> Iterator[str]:
    sent = {
        "supports_temperature": request_style.temperature(profile, prompt) is not None,
        "supports_seed": prompt.seed is not None,
        "supports_stream_options": streamed,
        "supports_streaming": streamed,
        "supports_cache": profile.get("supports_cache", False),
    }
    return (name for name in _LACKS if sent.get(name, True) and profile.get(name, True))


def _without(*names: str) -> Features:
    return cast(Features, dict.fromkeys(names, False))


def _shorter(profile: Features, prompt: Prompt, affordable: int | None) -> Features | None:
    """First what the answer needs, and then what can be paid for, or half."""
    limit = request_style.token_limit(profile, prompt)
    if limit > prompt.max_tokens:
        return Features(has_room_to_reason=False)
    shorter = limit // 2 if affordable is None else affordable
    return Features(max_output_tokens=shorter) if SHORTEST_REPLY <= shorter < limit else None


def _reshaped(profile: Features, prompt: Prompt) -> Features | None:
    """A schema goes as such, then as a tool, then in the prompt, with JSON mode and without."""
    if prompt.tools:
        is_forced = profile.get("supports_forced_tool_choice", True)
        return Features(supports_forced_tool_choice=False) if is_forced else None
    return {
        "native": Features(supports_json_schema_output=False),
        "tool": Features(supports_tool_output=False),
        "prompted": Features(supports_json_object_output=False),
    }.get(request_style.output_mode(profile))
