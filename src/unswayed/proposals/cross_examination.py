"""Another seat checks a lone seat's grave finding against the code, without knowing whose it is."""

from functools import partial

from anyio import to_thread

from unswayed.models.calls import Prompt
from unswayed.models.profiles import Profile
from unswayed.prompts.builder import build
from unswayed.proposals import ballots, examining, seats
from unswayed.proposals.bodies import MAX_CONCERN
from unswayed.proposals.examining import Verdict
from unswayed.proposals.material import Material, Reading
from unswayed.proposals.resources import Examination, Finding
from unswayed.runs.offering import with_tools
from unswayed.runs.results import CallResult
from unswayed.runs.run import Failed, Run, together
from unswayed.runs.tools import Tools


# In the order in which a model should write them.
class CrossExamination(ballots.Asked):
    reason: str
    path: str | None = None
    line: int | None = None
    quote: str | None = None
    verdict: Verdict


async def verdicts(run: Run, material: Material) -> dict[str, tuple[Verdict, Examination]]:
    """By the finding's id. With no seat that is capable of it, there are none."""
    state = material.state
    able = [seat for seat in state.seats_that_spoke if seat.can_vote]
    profiles = {seat.id: await run.models.profile(seat.model) for seat in able if seat.model}
    capable = [s for s in able if s.id in profiles and profiles[s.id].limits.cross_examines]
    assigned = [
        (finding, profiles[seat.id])
        for finding in state.round.all_findings
        if finding.id in state.round.examining
        if (seat := examining.examiner(finding, state, capable))
    ]
    found = await together(_examine(run, material, *pair) for pair in assigned)
    return {finding.id: verdict for (finding, _), verdict in zip(assigned, found, strict=True)}


async def _examine(
    run: Run, material: Material, finding: Finding, profile: Profile
) -> tuple[Verdict, Examination]:
    async def ask(path: str, tools: Tools | None) -> CallResult[CrossExamination]:
        prompt_with = partial(_prompt, profile, material, finding, tools)
        readings = await to_thread.run_sync(
            partial(material.readings, profile, prompt_with, has_tools=tools is not None)
        )
        reading = min(readings, key=partial(_distance, finding))
        return await run.ask(
            path, profile.model, prompt_with(reading), CrossExamination, tools=tools
        )

    path = f"examination/{material.state.round.number}/{finding.id}"
    answer = await with_tools(run, profile, path, ask)
    if answer.capped:
        raise Failed(answer.error)
    if not (said := answer.value):
        reason = f"The examination failed. {answer.full_error}"
        return "unsure", Examination(model=profile.model, reason=reason)
    citation = await to_thread.run_sync(
        seats.sources(material, answer).check, ballots.cited(said.path, said.line, said.quote)
    )
    reason = said.reason[:MAX_CONCERN]
    return said.verdict, Examination(model=profile.model, reason=reason, **citation.model_dump())


def _distance(finding: Finding, reading: Reading) -> float:
    own = (row.line or 0 for row in reading.rows if row.path and row.path == finding.path)
    return min((abs(line - (finding.line or line)) for line in own), default=float("inf"))


def _prompt(
    profile: Profile, material: Material, finding: Finding, tools: Tools | None, reading: Reading
) -> Prompt:
    """Without the briefing: the examiner goes by the text, and not by what the panel thinks."""
    return build(
        profile,
        "proposals/examination",
        shared=[material.render("proposal", profile, reading)],
        finding=finding,
        claims=dict.fromkeys(concern.text for concern in finding.concerns),
        is_earlier=finding.version != material.state.round.version,
        is_diff=material.is_diff,
        tools=tools,
        options=material.state.options,
    )
