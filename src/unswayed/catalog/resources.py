import re
from datetime import datetime
from typing import Annotated, Any, Generic, Literal

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    Discriminator,
    Field,
    Tag,
    model_validator,
)
from typing_extensions import TypeVar

from unswayed.text.fields import Body, Document, Id, ModelName, Name, Note

MAX_PERSONAS = 50
ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")


def _entry_id(id: str) -> str:
    if not ID.fullmatch(id):
        raise ValueError(
            "Use up to 64 lower-case letters, digits, - and _, and begin with a letter or a digit."
        )
    return id


EntryId = Annotated[
    str, AfterValidator(_entry_id), Field(json_schema_extra={"pattern": f"^{ID.pattern}$"})
]
Description = Annotated[str, Field(max_length=2000)]


class InlinePersona(Body):
    """A persona that is brought along, and not saved."""

    name: Name
    brief: Note
    model: ModelName | None = None


class PersonaOnModel(Body):
    """A saved persona, on this model."""

    persona: Id = Field(validation_alias=AliasChoices("persona", "id"))
    model: ModelName | None = None


def _form_of(choice: Any) -> str:
    if isinstance(choice, str):
        return "Id"
    is_saved = {"persona", "id"} & choice.keys() if isinstance(choice, dict) else False
    return "PersonaOnModel" if is_saved or isinstance(choice, PersonaOnModel) else "InlinePersona"


PersonaChoice = Annotated[
    Annotated[Id, Tag("Id")]
    | Annotated[InlinePersona, Tag("InlinePersona")]
    | Annotated[PersonaOnModel, Tag("PersonaOnModel")],
    # With this, a fault is told once, and not once for each branch.
    Discriminator(_form_of),
]
Personas = Annotated[list[PersonaChoice], Field(min_length=1, max_length=MAX_PERSONAS)]


# Only where people and outside agents sit too can a seat have no model.
Model = TypeVar("Model", bound=str | None, default=str)


class Seat(BaseModel, Generic[Model]):
    """Whoever sits on a proposal, a debate or a council."""

    id: str = Field(description="Unique in its panel. It holds only letters, digits, - and _.")
    name: str
    persona: str | None = Field(default=None, description="The catalog's entry that it plays.")
    brief: str = ""
    model: Model


class Entry(BaseModel):
    id: str
    display_name: str
    description: str
    source: Literal["system", "custom"]
    is_editable: bool = Field(description="Whether the caller may PUT it.")
    is_overlaid: bool = Field(description="Whether a reset would bring back a packaged text.")
    created_at: datetime | None = Field(description="Null for a system entry.")
    updated_at: datetime | None = Field(description="Null for a system entry.")
    etag: str = Field(description="For `If-Match`.")


class Strategy(Entry):
    prompt_content: str = Field(description="Only a council's chair reads it.")


class ListedPersona(Entry):
    model: str | None


class Persona(ListedPersona):
    prompt_content: str = Field(description="The persona's brief.")


class Pack(Entry):
    personas: list[PersonaChoice]
    strategy: str | None
    chair: str | None


class Version(BaseModel):
    """An entry as it was saved. It has the fields of its kind, and null for the others."""

    version: int
    by: str | None = Field(description="Null if it came from a file, or from before versions.")
    by_name: str | None
    at: datetime
    display_name: str
    description: str | None
    prompt_content: str | None = None
    model: str | None = None
    personas: list[PersonaChoice] | None = None
    strategy: str | None = None
    chair: str | None = None


_NAME = AliasChoices("display_name", "name")
_BRIEF = AliasChoices("prompt_content", "brief")


class Draft(Body):
    """An entry as someone writes it. What GET gave can be sent back as it is."""

    id: EntryId | None = Field(default=None, description="If absent, it is made from the name.")
    display_name: Name = Field(validation_alias=_NAME)
    description: Description | None = None

    @model_validator(mode="before")
    @classmethod
    def _without_what_we_add(cls, sent: Any) -> Any:
        if not isinstance(sent, dict):
            return sent
        ours = Entry.model_fields.keys() - Draft.model_fields.keys()
        return {name: value for name, value in sent.items() if name not in ours}


class NewStrategy(Draft):
    prompt_content: Document


class NewPersona(Draft):
    prompt_content: Note = Field(validation_alias=_BRIEF)
    model: ModelName | None = None


class NewPack(Draft):
    personas: Personas
    strategy: Id | None = None
    chair: ModelName | None = None


class Change(Draft):
    """What is left out stays as it is."""

    display_name: Name | None = Field(default=None, validation_alias=_NAME)  # type: ignore[assignment]


class StrategyChange(Change):
    prompt_content: Document | None = None


class PersonaChange(Change):
    prompt_content: Note | None = Field(default=None, validation_alias=_BRIEF)
    model: ModelName | None = None


class PackChange(Change):
    personas: Personas | None = None
    strategy: Id | None = None
    chair: ModelName | None = None
