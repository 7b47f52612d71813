"""Every prompt is built here, from Jinja templates.

The template `councils/rank` is `councils/prompts/rank.md`. For a small model,
`prompts/small/councils/rank.md` takes its place if there is one, also where it is included, and
may extend `capable/councils/rank`. A task's template sets its `max_tokens` and `temperature`.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import jinja2

from unswayed.config import Size
from unswayed.models.calls import Prompt
from unswayed.models.profiles import Profile
from unswayed.prompts.fences import Fenced, Fences

_OVERLAYS = Path(__file__).parent


def build(
    profile: Profile,
    task: str,
    /,
    *,
    shared: Sequence[Fenced] = (),
    seed: int | None = None,
    **values: object,
) -> Prompt:
    """`shared` is what several calls begin with, the most lasting first. A cache may keep it."""
    written = _environment(profile.size).get_template(task).make_module(values)
    text = _fences().close(str(written))
    settings = vars(written)
    return Prompt.of(shared, text, settings["max_tokens"], settings.get("temperature"), seed)


def render(name: str, size: Size = "capable", /, **values: object) -> Fenced:
    """The values are data: none of them is ever run as a template, or closes a fence."""
    return _fences().close(_environment(size).get_template(name).render(values))


@cache
def _sources(size: Size) -> dict[str, str]:
    own = {
        f"{file.parents[1].name}/{file.stem}": file.read_text(encoding="utf-8")
        for file in _OVERLAYS.parent.glob("*/prompts/*.md")
    }
    overlays = {
        f"{file.parent.name}/{file.stem}": file.read_text(encoding="utf-8")
        for file in _OVERLAYS.glob(f"{size}/*/*.md")
    }
    return own | {f"capable/{name}": source for name, source in own.items()} | overlays


@cache
def _fences() -> Fences:
    return Fences(_sources("small").values())


@cache
def _environment(size: Size) -> jinja2.Environment:
    fences = _fences()
    return jinja2.Environment(
        loader=jinja2.DictLoader(
            {name: fences.mark(text) for name, text in _sources(size).items()}
        ),
        undefined=jinja2.StrictUndefined,
        finalize=fences.value,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
