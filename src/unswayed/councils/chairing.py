"""The third stage: the chair writes, and if it fails, the best-ranked member does."""

from functools import partial

from unswayed.councils import tally
from unswayed.councils.drafting import Draft, omits_opening_tag
from unswayed.councils.minutes import Minutes
from unswayed.councils.papers import Papers
from unswayed.councils.resources import Synthesis
from unswayed.councils.state import StandIn, State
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
    strategy = state.next_strategy.strategy
    failures: list[str] = []
    for turn, (model, member) in enumerate([(state.chair, None), *stand_ins(state).items()]):
        prompt, path = papers.to_synthesise(model), f"synthesis/{state.edition}/{turn}"
        minutes.notice(*papers.notices)
        is_known = await run.read(partial(omits_opening_tag, model=model, council=state.id))
        draft = Draft(minutes, holds_back=is_known, chair=model, strategy=strategy)
        draft.begin()
        await minutes.close_stage()
        reply = await run.say(path, model, prompt, on_text=draft.hear, tries=1)
        if reply.error and not reply.capped:
            draft.try_again()
            reply = await run.say(path, model, prompt, on_text=draft.hear, tries=2)
        if reply.capped:
            failures = [reply.full_error]
            break
        if reply.value is None:
            failures.append(reply.full_error)
            continue

        await draft.finish(reply.value)
        stand_in = None
        if member:
            notice = (
                f"The chair, {state.chair}, failed, so {member} wrote the synthesis on {model}."
            )
            stand_in = StandIn(model=model, notice=" ".join([notice, *dict.fromkeys(failures)]))
        _replace_synthesis(state, minutes, reply.value, stand_in)
        minutes.note("synthesis.finished", chair=model, strategy=strategy)
        return None
    minutes.void_draft()
    return f"The synthesis could not be written. {' '.join(dict.fromkeys(failures))}"


def _replace_synthesis(state: State, minutes: Minutes, text: str, stand_in: StandIn | None) -> None:
    if state.synthesis:
        earlier = Synthesis(
            strategy=state.strategy,
            strategy_name=state.strategy_name,
            chair=state.writer,
            content=state.synthesis,
        )
        minutes.change(earlier_syntheses=[*state.earlier_syntheses, earlier])
    minutes.change(**state.next_strategy.model_dump())
    minutes.change(synthesis=text, stand_in=stand_in, rewrite=None)
