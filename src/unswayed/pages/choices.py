"""What the forms that start something offer."""

from dataclasses import dataclass
from functools import cached_property

from unswayed.catalog import service as catalog
from unswayed.catalog.kinds import PACKS, PERSONAS, STRATEGIES
from unswayed.catalog.resources import Pack, Persona, Strategy
from unswayed.councils import service as councils
from unswayed.councils.resources import Council
from unswayed.models import names
from unswayed.models.embedded import weights
from unswayed.orgs import agents
from unswayed.orgs.callers import Caller
from unswayed.orgs.resources import Agent
from unswayed.pages.visits import every
from unswayed.proposals import projects
from unswayed.proposals.resources import Project
from unswayed.store.paging import Paging


@dataclass
class Choices:
    """Each is read only if the page shows it."""

    me: Caller

    @cached_property
    def projects(self) -> list[Project]:
        return [one for one in every(projects.listing, self.me) if one.is_open_to_me]

    @cached_property
    def roster(self) -> list[Agent]:
        return every(agents.listing, self.me)

    @cached_property
    def names(self) -> dict[str, str]:
        return {one.id: one.name for one in self.roster}

    @cached_property
    def councils(self) -> list[Council]:
        """The latest that a strategy can be tried on."""
        return [one for one in councils.listing(self.me, Paging(30)).items if one.synthesis]

    @cached_property
    def voters(self) -> list[Agent]:
        return [one for one in self.roster if one.active and one.role != "viewer"]

    @cached_property
    def packs(self) -> list[Pack]:
        return every(catalog.listing, self.me, PACKS)

    @cached_property
    def personas(self) -> list[Persona]:
        return every(catalog.listing, self.me, PERSONAS)

    @cached_property
    def strategies(self) -> list[Strategy]:
        return every(catalog.listing, self.me, STRATEGIES)

    @property
    def model(self) -> str:
        return self.me.settings.model

    @property
    def is_embedded(self) -> bool:
        return names.is_embedded(self.model)

    @property
    def download(self) -> str | None:
        return weights.download_notice(names.split(self.model)[1]) if self.is_embedded else None
