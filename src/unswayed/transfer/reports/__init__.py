"""A result as a file to read. A report takes only the resource, so the seal holds in it."""

import re
from typing import Literal

from unswayed.councils.resources import Council
from unswayed.debates.resources import Debate
from unswayed.proposals.resources import Proposal
from unswayed.transfer.reports import as_html, as_markdown, councils, debates, proposals
from unswayed.transfer.reports.outline import Report

Result = Proposal | Debate | Council


def markdown(resource: Result) -> str:
    return as_markdown.document(_outline(resource))


def html(resource: Result) -> str:
    """One page that needs no network."""
    return as_html.page(_outline(resource))


def html_fragment(resource: Result) -> str:
    """For inside another page, whose colours it takes and whose styles it leaves alone."""
    return as_html.fragment(_outline(resource))


def filename(resource: Result, format: Literal["md", "html"]) -> str:
    """Plain ASCII, so that it is safe in a header and on any disk."""
    words = re.findall("[a-z0-9]+", _outline(resource).title.lower())
    slug = "-".join(words)[:60].strip("-") or resource.id
    return f"{type(resource).__name__.lower()}-{slug}.{format}"


def _outline(resource: Result) -> Report:
    if isinstance(resource, Proposal):
        return proposals.outline(resource)
    if isinstance(resource, Debate):
        return debates.outline(resource)
    return councils.outline(resource)
