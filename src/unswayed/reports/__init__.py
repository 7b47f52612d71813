"""A result as something to read. An outline takes only the resource, so the seal holds in it."""

import re
from typing import Literal

from unswayed.councils.resources import Council
from unswayed.debates.resources import Debate, DebateCard
from unswayed.proposals.resources import Proposal
from unswayed.reports import as_comment, as_html, as_markdown, cards, councils, debates, proposals
from unswayed.reports.outline import Report

Result = Proposal | Debate | Council | DebateCard


def of(result: Result) -> Report:
    """The outline from which every door renders a result."""
    if isinstance(result, Proposal):
        return proposals.outline(result)
    if isinstance(result, DebateCard):
        return cards.outline(result)
    return debates.outline(result) if isinstance(result, Debate) else councils.outline(result)


def markdown(result: Result) -> str:
    return as_markdown.document(of(result))


def comment(result: Result) -> str:
    """Short, and within GitHub's limit. Its first line is a hidden marker."""
    return as_comment.comment(of(result))


def html(result: Result) -> str:
    """One page that needs no network."""
    return as_html.page(of(result))


def html_fragment(result: Result) -> str:
    """For inside another page, whose colours it takes and whose styles it leaves alone."""
    return as_html.fragment(of(result))


def filename(result: Result, format: Literal["md", "html"]) -> str:
    return f"{type(result).__name__.lower()}-{slug(of(result).title) or result.id}.{format}"


def slug(title: str) -> str:
    """Plain ASCII, so that it is safe in a header and on any disk. It may be empty."""
    return "-".join(re.findall("[a-z0-9]+", title.lower()))[:60].strip("-")
