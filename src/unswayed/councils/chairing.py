"""The third stage: the chair writes, and if it fails, the best-ranked member does."""

from functools import partial

from unswayed.councils import tally
from unswayed.councils.drafting import SynthesisStream, omits_opening_tag
from unswayed.councils.prompting import Prompts
from unswayed.councils.resources import Synthesis
from unswayed.councils.state import StandIn, State, StrategyCopy, update
from unswayed.runs.run import CallResult, Failed, Run
from unswayed.store.tenant import Tx


async def synthesise(run: Run, state: State, prompts: Prompts) -> None:
    failures: list[str] = []
    for turn, (model, member) in enumerate([(state.chair, None), *stand_ins(state).items()]):
        draft, reply = await _write(run, state, prompts, model, turn)
        if reply.value is not None:
            stand_in = _stand_in(state, member, model, failures) if member else None
            await run.write(partial(_save, state, prompts, draft, reply.value, stand_in))
            return
        if reply.capped:
            failures = [reply.full_error]
            break
        failures = list(dict.fromkeys([*failures, reply.full_error]))
    raise Failed(f"The synthesis could not be written. {' '.join(failures)}")


def stand_ins(state: State) -> dict[str, str]:
    """Who may replace the chair: each other model's best-ranked member, or else its own model's."""
    ranked = [place.member for place in tally.standing(state.said, state.orders)]
    best: dict[str, str] = {}
    for seat in map(state.seat, ranked or state.said):
        best.setdefault(seat.model, seat.name)
    return {model: name for model, name in best.items() if model != state.chair} or best


async def _write(
    run: Run, state: State, prompts: Prompts, model: str, turn: int
) -> tuple[SynthesisStream, CallResult[str]]:
    path, prompt = f"syntheses/{state.edition}/{turn}", prompts.synthesis(model)
    holds_back = await run.read(partial(omits_opening_tag, model=model, council=state.id))
    draft = SynthesisStream(
        run, holds_back=holds_back, chair=model, strategy=state.next_strategy.strategy
    )
    await run.write(draft.begin)
    for tries in (1, 2):
        call = partial(run.say, path, model, prompt, on_text=draft.hear, tries=tries)
        reply = await draft.stream(call)
        if not reply.error or reply.capped:
            break
    return draft, reply


def _stand_in(state: State, member: str, model: str, failures: list[str]) -> StandIn:
    notice = f"The chair, {state.chair}, failed, so {member} wrote the synthesis on {model}."
    return StandIn(model=model, notice=" ".join([notice, *failures]))


def _save(
    state: State,
    prompts: Prompts,
    draft: SynthesisStream,
    text: str,
    stand_in: StandIn | None,
    tx: Tx,
) -> None:
    earlier = list(state.earlier_syntheses)
    if state.synthesis:
        was = state.model_dump(include=set(StrategyCopy.model_fields))
        earlier.append(Synthesis(**was, chair=state.writer, content=state.synthesis))
    update(
        tx,
        state,
        **state.next_strategy.model_dump(),
        synthesis=text,
        earlier_syntheses=earlier,
        stand_in=stand_in,
        rewrite=None,
        notices=prompts.notices,
        stage="done",
    )
    draft.finish(tx, text)
