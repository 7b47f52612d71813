"""The results that the client gives: the API's resources, which a notebook shows as reports."""

from typing import cast

from unswayed.councils import resources as councils
from unswayed.debates import resources as debates
from unswayed.proposals import resources as proposals


class _ShownAsReport:
    def _repr_html_(self) -> str:
        from unswayed import reports

        return reports.html_fragment(cast(Result, self))

    def _repr_markdown_(self) -> str:
        from unswayed import reports

        return reports.markdown(cast(Result, self))


class Proposal(proposals.Proposal, _ShownAsReport):
    pass


class Debate(debates.Debate, _ShownAsReport):
    pass


class Council(councils.Council, _ShownAsReport):
    pass


Result = Proposal | Debate | Council
