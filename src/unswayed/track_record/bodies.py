from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from unswayed.catalog.resources import PersonaChoice
from unswayed.errors import Invalid
from unswayed.proposals.bodies import Option, Options, Ruled
from unswayed.proposals.options import chosen
from unswayed.proposals.policy import MAX_VOTERS
from unswayed.text.fields import Body, Document, Dollars, Id, ModelName, Title


def _as_typed(word: Any) -> Any:
    return word.strip().lower() if isinstance(word, str) else word


class PastCase(Body):
    """A text, and what turned out to be right."""

    text: Document
    title: Title | None = None
    options: Options = []
    outcome: Annotated[Ruled, BeforeValidator(_as_typed)]
    choice: Option | None = None

    @model_validator(mode="after")
    def _choice_is_offered(self) -> Self:
        try:
            self.choice = chosen(self.options, self.choice, approves=self.outcome == "approved")
        except Invalid as error:
            raise ValueError(error.detail) from None
        return self


class NewBacktest(Body):
    """The panel is named as for a review, and is by default the same."""

    case: PastCase
    pack: Id | None = None
    personas: Annotated[list[PersonaChoice], Field(max_length=MAX_VOTERS)] | None = None
    models: Annotated[list[ModelName], Field(max_length=MAX_VOTERS)] | None = None
    max_cost: Dollars | None = Field(default=None, description="What it may spend from now on.")
