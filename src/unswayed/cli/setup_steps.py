"""`unswayed setup`: find, propose, try, ask, write."""

import asyncio
from collections.abc import Sequence

import typer

from unswayed import config
from unswayed.cli import config_file, mcp_snippet
from unswayed.cli.doctor import print_finding
from unswayed.cli.terminal import count, out, plain
from unswayed.errors import Invalid, UnswayedError
from unswayed.instance import model_health, settings_in_force
from unswayed.models import describing, lineup, listing, names, profiles
from unswayed.models.gateway import Models
from unswayed.models.programs import known
from unswayed.settings import Settings, load

_NOTHING_FOUND = """No model was found, so nothing was written. Do one of these, and run it again:
  Set OPENAI_API_KEY, ANTHROPIC_API_KEY, GEMINI_API_KEY or OPENROUTER_API_KEY.
  Start Ollama, and pull a model.
  Install Claude Code, Codex or Gemini CLI, and sign in.
  Name a model that no list shows, with --model PROVIDER:NAME.
With no model chosen, the small embedded one serves."""
_HEADING = "The panel, with its chair first. Prices are for a million tokens."


def run(given: Sequence[str], *, yes: bool) -> None:
    settings = load(needs_file=False)
    config_file.must_be_replaceable(settings.config)
    named = _checked(given, settings)
    panel = asyncio.run(_try_named(named, settings) if named else _try_found(settings))
    for caveat in _caveats(panel, settings):
        _say(caveat, "yellow")
    if settings.file.models and settings.file.models != panel:
        _say(f"\nThis replaces {', '.join(settings.file.models)}.")
    if not yes and not _agrees(f"\nSave {', '.join(panel)} in {settings.config}?"):
        raise UnswayedError("Nothing was written. To save without being asked, add --yes.")
    config_file.save_models(settings.config, panel)
    _say(f"\nSaved in {settings.config}. It holds no key. Next: unswayed review FILE", "green")
    _say("\nTo let an agent use this install, give its MCP client the following.")
    if needed := mcp_snippet.variables_needed(panel, settings):
        _say(f"If the client does not pass on your variables, add to its env: {', '.join(needed)}.")
    print(mcp_snippet.of(settings))


def _checked(given: Sequence[str], settings: Settings) -> list[str]:
    named = [model.strip() for one in given for model in one.split(",")]
    try:
        config.panel_sized(named)
    except ValueError as error:
        raise Invalid(f"{error}.") from None
    for model in named:
        names.check(model, settings)
    return named


async def _try_named(panel: list[str], settings: Settings) -> list[str]:
    _announce(_HEADING, panel, settings)
    if failed := await _failing(panel, settings):
        raise UnswayedError(
            f"Nothing was written, since {', '.join(failed)} failed. Mend that, or leave it out."
        )
    return panel


async def _try_found(settings: Settings) -> list[str]:
    """A seat that fails goes to the next candidate, which is announced and tried in its turn."""
    left, tried = _find(settings), set[str]()
    if not left:
        raise UnswayedError(_NOTHING_FOUND)
    while new := [model for model in lineup.propose(left) if model not in tried]:
        _announce("Instead:" if tried else _HEADING, new, settings)
        failed = await _failing(new, settings)
        left = [model for model in left if model not in failed]
        tried.update(new)
    if not left:
        raise UnswayedError("No model answered, so nothing was written.")
    return lineup.propose(left)


def _find(settings: Settings) -> list[str]:
    _say("Asking each provider that has a key, and Ollama, for its list of models.", "bold")
    lists = listing.of(listing.configured(settings))
    for one in lists:
        _say(f"  {one.provider}: {one.fault or count(len(one.models), 'model')}")
    for program in (programs := known.installed()):
        _say(f"  {program.prefix}: {program.title} is on PATH")
    return lineup.candidates(lists, [program.default_model for program in programs], settings)


def _announce(heading: str, models: Sequence[str], settings: Settings) -> None:
    _say(f"\n{heading}", "bold")
    for model in models:
        _say(f"  {model} ({lineup.maker(model)}; {describing.price(model, settings)})")
        _say(f"    Your text {describing.where(model, settings)}.")
    _say("\nTrying each with one small call, which holds no text of yours.", "bold")


async def _failing(models: Sequence[str], settings: Settings) -> list[str]:
    gateway = Models(settings)

    async def fails(model: str) -> bool:
        print_finding(finding := await model_health.try_once(gateway, settings, model))
        return finding.status == "failed"

    distinct = list(dict.fromkeys(models))
    try:
        outcomes = await asyncio.gather(*map(fails, distinct))
    finally:
        await gateway.aclose()
    return [model for model, failed in zip(distinct, outcomes, strict=True) if failed]


def _caveats(panel: Sequence[str], settings: Settings) -> list[str]:
    makers = len({lineup.maker(model) for model in panel})
    fast = settings.fast_model or settings.file.fast_model
    small = [model for model in panel if profiles.of(model, settings).size == "small"]
    in_the_way = settings_in_force.what_overrides(panel, settings)
    caveats = {
        f"The panel has only {count(makers, 'maker')}. Seats from one maker tend to share their "
        "mistakes, so add another when you can.": makers < lineup.SEATS,
        f"Small models get shorter tasks, and shorten a debate: {', '.join(small)}.": small,
        "Coding agents do not sit in debates. For those, add another model.": all(
            map(known.of, panel)
        ),
        f"Text also goes to your fast model, {fast}.": fast and fast not in panel,
        f"This panel will not sit as saved: {in_the_way}": in_the_way,
    }
    return [caveat for caveat, applies in caveats.items() if applies]


def _agrees(question: str) -> bool:
    try:
        return typer.confirm(question, default=False)
    except typer.Abort:  # There is no terminal, or nothing more to read.
        print()
        return False


def _say(text: str, style: str = "") -> None:
    out.print(plain(text, style), soft_wrap=True)
