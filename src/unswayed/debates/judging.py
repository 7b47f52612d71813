"""What the fast model is asked about a chat, and what its reply means."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import Field, create_model

from unswayed.debates import channel
from unswayed.debates.state import Post, State
from unswayed.models.calls import Prompt
from unswayed.models.profiles import Profile

# The latest messages, whose replies show what is being argued over.
_LATEST = 3

_Confidence = Annotated[float, Field(ge=0, le=1)]


@dataclass(frozen=True)
class Disagreement:
    """`confidence` is that the named personas disagree."""

    names: list[str]
    topic: str
    confidence: float


@dataclass(frozen=True)
class _Question:
    profile: Profile
    state: State
    posts: Sequence[Post]

    def _prompt(self, task: str, **values: object) -> Prompt:
        upto = self.state.last_number
        return channel.prompt(self.profile, self.state, upto, task, None, (), **values)[0]


class Comparison(_Question):
    """The model finds the two who are furthest apart."""

    @property
    def prompt(self) -> Prompt:
        is_all = len(self.posts) == len(channel.window(self.state, self.state.last_number))
        only = [] if is_all else self.posts
        return self._prompt("detector", only=only, names=_authors(self.posts))

    @property
    def shape(self) -> type[Any]:
        return _comparison(*_authors(self.posts))

    def read(self, reply: Any) -> Disagreement:
        return Disagreement(reply.personas, reply.topic, reply.confidence)


class Poll(_Question):
    """A small model sees a quarrel wherever it is asked for one, so code compares its stances."""

    @property
    def claim(self) -> Post:
        replies = Counter(post.reply_to for post in self.posts[-_LATEST:])
        return max(self.posts, key=lambda post: replies[post.id])

    @property
    def prompt(self) -> Prompt:
        return self._prompt("stances", claim=self.claim)

    @property
    def shape(self) -> type[Any]:
        return _poll(*_authors(self.posts))

    def read(self, reply: Any) -> Disagreement:
        stances = reply.stances.model_dump(by_alias=True)
        said = Counter(post.author for post in self.posts)
        keenest = sorted(stances, key=lambda name: (name != self.claim.author, -said[name]))
        sides = ([name for name in keenest if stances[name] == s] for s in ("for", "against"))
        names = [side[0] for side in sides if side]
        sure = reply.confidence
        return Disagreement(
            names, self.claim.content, sure if len(names) > 1 else min(sure, 1 - sure)
        )


def question(profile: Profile, state: State, posts: Sequence[Post]) -> Comparison | Poll:
    return (Comparison if profile.limits.detects_disagreement else Poll)(profile, state, posts)


def _authors(posts: Sequence[Post]) -> list[str]:
    return list(dict.fromkeys(post.author or "" for post in posts))


@lru_cache(maxsize=256)
def _comparison(*names: str) -> type[Any]:
    name: Any = Literal[names]
    # The bound steers a constrained model. The detector's thresholds are what hold a reply to it.
    pair = Field(json_schema_extra={"minItems": 2})
    return create_model(
        "Disagreement",
        personas=(Annotated[list[name], pair], ...),
        topic=(str, ...),
        comparison=(str, ...),
        confidence=(_Confidence, ...),
    )


@lru_cache(maxsize=256)
def _poll(*names: str) -> type[Any]:
    stance = Literal["for", "against", "neither"]
    fields: dict[str, Any] = {
        f"persona_{place}": (stance, Field(alias=name)) for place, name in enumerate(names)
    }
    stances = create_model("Stances", **fields)
    return create_model("Poll", stances=(stances, ...), confidence=(_Confidence, ...))
