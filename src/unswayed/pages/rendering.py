"""From a template to a response, under a policy that lets a page load only what we serve."""

from textwrap import dedent
from typing import Any

import jinja2
from fastapi.responses import HTMLResponse

from unswayed.pages import assets, diff_view, pins, prose
from unswayed.proposals import wording
from unswayed.reports.councils import strategy
from unswayed.reports.prose import words_html
from unswayed.text.showing import count, visible

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("unswayed.pages"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(
    bundle=assets.bundle, icon=assets.icon, wording=wording, strategy=strategy
)
_TEMPLATES.filters.update(
    zip=zip,
    markdown=prose.markdown,
    words=words_html,
    document=prose.document,
    diff_layout=diff_view.layout,
    pinned=pins.pinned,
    dedent=dedent,
    visible=visible,
    counted=count,
    span=prose.span,
    when=prose.when,
    dollars=prose.dollars,
    initials=prose.initials,
    hue=prose.hue,
)


def render(template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    return HTMLResponse(_TEMPLATES.get_template(template).render(values), status, HEADERS)
