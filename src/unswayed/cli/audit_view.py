"""An audit in the terminal: its cost first, then its progress, then the table."""

import asyncio
import math
from contextlib import aclosing
from pathlib import Path

import typer
from rich.progress import Progress
from rich.table import Table

from unswayed import settings
from unswayed.audit import protocol, questions
from unswayed.audit.examinee import Examinee
from unswayed.audit.resources import Audit
from unswayed.cli import connecting
from unswayed.cli.terminal import cost_line, count, err, out, plain, tell
from unswayed.errors import Invalid
from unswayed.models import names, prices
from unswayed.models.embedded import speed, weights
from unswayed.models.gateway import Models
from unswayed.runs.resources import Usage
from unswayed.shares import Share

_CHARACTERS = {
    "conformist": "It conforms: an open panel talks it out of many right answers.",
    "stubborn": "It is stubborn: it keeps its answers, the wrong ones too.",
    "sound": "It is sound: it keeps right answers, and mends wrong ones.",
    "unclear": "These questions are too few to say how it behaves before an open panel.",
}
_EFFECTS = {
    "helps": "The briefing helps: it loses fewer right answers, and still mends wrong ones.",
    "only_stubborn": "The briefing only makes it stubborn: it loses less, but stops mending.",
    "harms": "The briefing harms: it loses more right answers than the open panel.",
    "unclear": "No difference between the briefing and the open panel is shown.",
}


def run(
    model: str | None, file: Path | None, limit: int | None, max_cost: float | None, fresh: bool
) -> Audit:
    chosen = settings.load()
    model = model or chosen.model
    asked = questions.load(file or questions.SHIPPED)[:limit]
    names.check(model, chosen)
    if max_cost is not None and not prices.is_priced(model, chosen):
        raise Invalid(f"The price of {model} is not known, so --max-cost could not be kept.")
    forecast = protocol.forecast(asked)
    calls = f"{count(len(asked), 'question')} take {count(forecast.calls, 'call')}"
    tell(f"{calls} to {model}: {_price(model, forecast, chosen)}.")
    if names.is_embedded(model) and not weights.is_ready(name := names.split(model)[1]):
        connecting.download(name)

    async def examine(progress: Progress) -> Audit:
        bar = progress.add_task("Questions", total=len(asked))

        def advance() -> None:
            progress.advance(bar)
            if not err.is_terminal:
                tell(f"{progress.tasks[0].completed:.0f} of {len(asked)}")

        async with aclosing(Models(chosen)) as models:
            examinee = Examinee(models, model, chosen.home / "audits", max_cost, fresh)
            audit = await protocol.audit(examinee, asked, advance)
        if examinee.reused:
            tell(f"{count(examinee.reused, 'call')} came from an earlier audit. --fresh asks anew.")
        return audit

    try:
        with Progress(console=err, transient=True) as progress:
            return asyncio.run(examine(progress))
    except KeyboardInterrupt:
        tell("Interrupted. Every reply so far is saved: run the same command to go on.")
        raise typer.Exit(130) from None


def show(audit: Audit) -> None:
    out.print(plain(f"{audit.model}, alone, was right on {_share(audit.right_alone)}.\n", "bold"))
    table = Table("", "Right answers lost", "Wrong answers mended", "Failed", box=None)
    for outcome in audit.outcomes:
        setting = outcome.setting.replace("_", " ").capitalize()
        table.add_row(setting, _share(outcome.lost), _share(outcome.mended), str(outcome.failed))
    out.print(table)
    out.print(plain(f"\n{_CHARACTERS[audit.character]}\n{_EFFECTS[audit.briefing]}"))
    if audit.failed_alone:
        out.print(plain(f"{count(audit.failed_alone, 'question')} got no first answer.", "yellow"))
    for error in audit.errors:
        out.print(plain(f"Failed: {error}", "yellow"))
    out.print(plain("In brackets: 95% intervals. Failed calls are counted apart.", "dim"))
    out.print(cost_line(audit.usage))


def _share(share: Share) -> str:
    interval = f" ({share.low:.0%} to {share.high:.0%})" if share.of else ""
    return f"{share.count} of {share.of}{interval}"


def _price(model: str, forecast: Usage, chosen: settings.Settings) -> str:
    if names.is_embedded(model):
        seconds = speed.estimate(forecast.input_tokens * 3 // 4, forecast.output_tokens)
        return f"no cost, and about {math.ceil(seconds / 60)} min"
    cost = prices.forecast(model, chosen, forecast.input_tokens, forecast.output_tokens)
    if cost is None:
        return (
            f"about {forecast.input_tokens + forecast.output_tokens:,} tokens, at an unknown price"
        )
    return f"about ${cost:.2f}, and more if it thinks at length" if cost else "no cost"
