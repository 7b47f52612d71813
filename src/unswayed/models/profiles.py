"""What a model can do, and the limits that follow. Rules read this, and never a model's name."""

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from unswayed.config import ProfileOverride, Size
from unswayed.models import names, prices
from unswayed.models.embedded import weights
from unswayed.models.embedded.known import KNOWN
from unswayed.models.programs import known as programs
from unswayed.settings import Settings

if TYPE_CHECKING:
    from unswayed.models.features import Features


@dataclass(frozen=True)
class Limits:
    # Seats of a pack that nobody asked for. None is all of them.
    default_seats: int | None
    # Whether it can quote what a concern is about. If not, it picks among the text's passages.
    quotes_passages: bool
    # Whether it can check another seat's finding against the code.
    cross_examines: bool
    # The most code to paste beside a diff. More than it needs makes a model review worse.
    code_tokens: int
    # A debate's defaults. The detector opens fewer than all rooms, to leave some for challenges.
    debate_messages: int
    debate_rooms: int
    detected_rooms: int
    challenge_depth: int
    # Whether it can tell a quarrel from agreement. If not, code compares the stances it reports.
    detects_disagreement: bool
    # Whether it can read a crux room without copying the last line. Only then can it be moved,
    # or take several steps in one call.
    follows_a_room: bool
    # Whether it can say who holds what without swapping the sides.
    writes_diagnosis: bool
    # Whether it can reason before it answers without arguing itself over to the other side.
    reasons_first: bool
    sentences_in_a_line: int
    audit_questions_at_once: int
    # The room to keep in a window for one answer in a council.
    answer_tokens: int


LIMITS: dict[Size, Limits] = {
    "capable": Limits(
        default_seats=None,
        quotes_passages=True,
        cross_examines=True,
        code_tokens=30_000,
        debate_messages=30,
        debate_rooms=6,
        detected_rooms=4,
        challenge_depth=2,
        detects_disagreement=True,
        follows_a_room=True,
        writes_diagnosis=True,
        reasons_first=True,
        sentences_in_a_line=8,
        audit_questions_at_once=8,
        answer_tokens=1200,
    ),
    "small": Limits(
        default_seats=3,
        quotes_passages=False,
        cross_examines=False,
        code_tokens=2000,
        debate_messages=9,
        debate_rooms=2,
        detected_rooms=1,
        challenge_depth=1,
        detects_disagreement=False,
        follows_a_room=False,
        writes_diagnosis=False,
        reasons_first=False,
        sentences_in_a_line=3,
        audit_questions_at_once=2,
        answer_tokens=400,
    ),
}

# In billions of parameters.
SMALLEST_CAPABLE = 6.5
# Families whose default tag on Ollama is small, and whose name does not say so.
_SMALL_BY_DEFAULT = re.compile(
    r"(llama3\.2|gemma3n?|phi|phi3(\.5)?|phi4-mini|tinyllama|smollm\d?|orca-mini)(:latest)?"
)
_PARAMETERS = re.compile(r"(?<![a-z\d.])e?(?:(\d{1,3})x)?(\d{1,4}(?:\.\d+)?)([bm])(?![a-z\d])")


@dataclass(frozen=True)
class Profile:
    model: str
    size: Size
    # What we know beyond pydantic-ai's own profile of the model. It is laid over that one.
    features: "Features"

    @property
    def limits(self) -> Limits:
        return LIMITS[self.size]

    @property
    def window(self) -> int | None:
        """In tokens, if it is known."""
        return self.features.get("context_window")

    @property
    def uses_tools(self) -> bool:
        return self.features.get("supports_tools", self.size == "capable")

    @property
    def is_program(self) -> bool:
        """Whether a coding agent plays it, which reads files with tools of its own."""
        return programs.of(self.model) is not None

    def with_window(self, tokens: int | None) -> "Profile":
        return replace(self, features=self.features | {"context_window": tokens})

    def over(self, described: "Features") -> "Profile":
        """With what its server says of it, wherever the user has said nothing."""
        profile = replace(self, features=described | self.features)
        own = described.get("context_window")
        return profile.with_window(min(own, self.window or own)) if own else profile


def of(model: str, settings: Settings) -> Profile:
    """From the user's file and the model's name. `Models.profile` also looks up its window."""
    given = settings.file.profiles.get(model, ProfileOverride())
    features: Features = {}
    if given.window is not None:
        features["context_window"] = given.window
    if given.tools is not None:
        features["supports_tools"] = given.tools
    if given.structured_output is not None:
        features["supports_json_schema_output"] = given.structured_output
    return Profile(model, given.size or _size(model), features)


def listed(model: str, settings: Settings) -> Profile:
    """With its window, if that is known without starting the model."""
    profile = of(model, settings)
    if profile.window:
        return profile
    if program := programs.of(model):
        return profile.with_window(program.window)
    if not names.is_embedded(model):
        return profile.with_window(prices.window(model, settings))
    known = KNOWN.get(model.partition(":")[2])
    return profile.with_window(known.window if known else None)


def with_room(profile: Profile) -> "Features":
    """A small model on the user's own machine gets no room to reason, unless it is known to think.

    It would use the room to repeat itself, for minutes.
    """
    thinks = profile.features.get("supports_thinking", not names.is_embedded(profile.model))
    return profile.features | {"has_room_to_reason": thinks or profile.size != "small"}


def _size(model: str) -> Size:
    provider, _, name = model.partition(":")
    last_part = re.split(r"[/\\]", name.lower())[-1]
    billions = _billions(last_part)
    if billions is None and provider == "local":
        # At four bits, which is the usual, a billion parameters take 0.6 GB.
        billions = weights.size_on_disk(name) / 0.6e9
    if billions is None:
        return "small" if _SMALL_BY_DEFAULT.fullmatch(last_part) else "capable"
    return "small" if billions < SMALLEST_CAPABLE else "capable"


def _billions(name: str) -> float | None:
    """The largest count in the name. A few millions are a window's size, and no model's."""
    counts = [
        int(experts or 1) * float(number) / (1000 if unit == "m" else 1)
        for experts, number, unit in _PARAMETERS.findall(name)
    ]
    return max((count for count in counts if count >= 0.05), default=None)
