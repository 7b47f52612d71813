"""A report in HTML, with its styles inside it and no script."""

from functools import cache

import jinja2

from unswayed.reports import prose
from unswayed.reports.outline import Report
from unswayed.text.showing import visible


def page(report: Report) -> str:
    return _templates().get_template("page.html").render(report=report)


def fragment(report: Report) -> str:
    return _templates().get_template("report.html").render(report=report)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: visible(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"prose": prose.html, "words": prose.words_html}
    templates.filters["kind"] = lambda block: type(block).__name__
    return templates
