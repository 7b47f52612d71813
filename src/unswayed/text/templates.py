"""Prompts are Markdown templates in the `prompts` folder of the package that sends them."""

from functools import cache

import jinja2


def render(package: str, name: str, /, **values: object) -> str:
    """The values are data: none of them is ever run as a template."""
    return _templates(package).get_template(f"{name}.md").render(values).strip()


@cache
def _templates(package: str) -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader(package, "prompts"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
