"""The third stage: the chair writes, and if it fails, the best-ranked member does."""

from unswayed.councils import tally
from unswayed.councils.minutes import Minutes
from unswayed.councils.papers import Papers
from unswayed.councils.state import State
from unswayed.runs.run import Run


def stand_ins(state: State) -> dict[str, str]:
    """Each other model with its best-ranked member, best first. Failing that, the chair's own."""
    ranked = [place.member for place in tally.standing(state.said, state.orders)]
    best: dict[str, str] = {}
    for seat in map(state.seat, ranked or state.said):
        best.setdefault(seat.model, seat.name)
    return {model: name for model, name in best.items() if model != state.chair} or best


async def synthesise(run: Run, state: State, papers: Papers, minutes: Minutes) -> str | None:
    """Gives the reason if there is no synthesis."""

    def begin(model: str) -> None:
        minutes.change(draft=None)
        minutes.note("synthesis.started", chair=model, strategy=state.strategy)

    failures: list[str] = []
    for turn, (model, member) in enumerate([(state.chair, None), *stand_ins(state).items()]):
        prompt, path = papers.to_synthesise(model), f"synthesis/{state.edition}/{turn}"
        minutes.notice(*papers.notices)
        begin(model)
        await minutes.close_stage()
        reply = await run.say(path, model, prompt, on_text=minutes.hear, tries=1)
        if reply.error and not reply.capped:
            if state.draft:
                begin(model)
            reply = await run.say(path, model, prompt, on_text=minutes.hear, tries=2)
        if reply.capped:
            failures = [reply.full_error]
            break
        if reply.value is None:
            failures.append(reply.full_error)
            continue

        # A saved reply is not streamed, and thinking can show only afterwards for what it was.
        if not state.draft or state.draft.strip() != reply.value:
            if state.draft:
                begin(model)
            await minutes.hear(reply.value)
        if member:
            minutes.notice(
                f"The chair, {state.chair}, failed, so {member} wrote the synthesis on {model}. "
                + " ".join(dict.fromkeys(failures))
            )
        minutes.change(chair=model, synthesis=reply.value, draft=None)
        minutes.note("synthesis.finished", chair=model, strategy=state.strategy)
        return None
    minutes.change(draft=None)
    return f"The synthesis could not be written. {' '.join(dict.fromkeys(failures))}"
