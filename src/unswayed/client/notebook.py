"""In a notebook, a result shows as its report. The resources lie below the reports, so the client
is what joins the two."""

from unswayed.councils.resources import Council
from unswayed.debates.resources import Debate
from unswayed.proposals.resources import Proposal


def show_results_as_reports() -> None:
    for kind in (Proposal, Debate, Council):
        for method in (_repr_html_, _repr_markdown_):
            setattr(kind, method.__name__, method)


def _repr_html_(result: Proposal | Debate | Council) -> str:
    from unswayed import reports

    return reports.html_fragment(result)


def _repr_markdown_(result: Proposal | Debate | Council) -> str:
    from unswayed import reports

    return reports.markdown(result)
