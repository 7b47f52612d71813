"""What a tool gives back: where the work stands, what to act on, and what to do next."""

import asyncio
from typing import NamedTuple

from pydantic import BaseModel

from unswayed import reports
from unswayed.client.results import Council, Debate, Proposal, Result
from unswayed.mcp import parts
from unswayed.mcp.sizes import clipped, largest
from unswayed.proposals import wording
from unswayed.reports import as_text

MOST_PARTS = 50


class Brief(BaseModel):
    id: str
    done: bool
    status: str
    summary: str
    resolution: str | None
    round: int | None
    report: str
    parts: list[str]


class Due(BaseModel):
    id: str
    title: str
    status: str
    round: int
    summary: str


class Inbox(BaseModel):
    summary: str
    proposals: list[Due]


class Next(NamedTuple):
    done: bool
    advice: str = ""
    cause: str = ""


def next_step(result: Result) -> Next:
    """Whether there is nothing more to wait for, and what the agent should do."""
    retry = "`retry` resumes it."
    if isinstance(result, Debate) and result.conclusion_error:
        return Next(True, "`retry` asks for it again.", result.conclusion_error)
    if not isinstance(result, Proposal):
        if result.status in ("running", "finished"):
            return Next(True) if result.status == "finished" else Next(False, "Call `wait`.")
        # A debate's verdict names its cause.
        return Next(True, retry, result.error or "" if isinstance(result, Council) else "")
    if "vote" in result.actions:
        to_read = ", ".join(parts.given(result))
        vote = f"call `submit_opinion` with round {result.debate_round}"
        return Next(True, f"Your vote is due: `read` {to_read}; then {vote}.")
    if result.resolution and result.run != "running":
        if result.status != "escalated":
            return Next(True)
        if any(
            one.severity == "blocker" and one.id in result.answerable for one in result.findings
        ):
            return Next(True, "Once your blocker or condition is met, call `answer_finding`.")
        return Next(True, "Only a person can move it on.")
    if result.run in ("failed", "cancelled"):
        causes = dict.fromkeys(failure.error for failure in result.rounds[-1].failed)
        return Next(True, retry, " ".join(["The model work stopped.", *causes]))
    if "start_round" in result.actions and result.run != "running":
        return Next(True, "`read` the opinions, then call `start_round` or `escalate`.")
    if result.obstacles:
        return Next(True, cause=" ".join(result.obstacles))
    return Next(False, "Call `wait`.")


async def brief(result: Result, *, report: bool = True, title: bool = False) -> Brief:
    """The outline's short form, cut to fit. It has no `report` until there is one to act on."""
    return await asyncio.to_thread(_brief, result, report, title)


def _brief(result: Result, with_report: bool, with_title: bool) -> Brief:
    outline, step = reports.of(result), next_step(result)
    proposal = result if isinstance(result, Proposal) else None
    sections = {one.name: as_text.section(one) for one in outline.short().sections}
    if proposal and proposal.waiting_for:
        # In a sealed round the briefing has them, with no head count to sway a voter.
        sections = {name: text for name, text in sections.items() if name not in parts.FINDINGS}
    if not (with_report and (step.done or with_title)):
        sections = {}
    if with_title:
        sections = {parts.CONTENTS: outline.title} | sections
    facts = [outline.verdict, *(wording.tallies(proposal) if proposal else [])]
    if proposal and proposal.findings and not proposal.waiting_for:
        facts.append(f"Findings: {wording.severities(proposal.findings)}.")
    if proposal and not sections:
        facts += wording.for_the_author(proposal)[:2]
    names = list(parts.of(result, outline))[:MOST_PARTS]

    def build(most: int) -> Brief:
        # Each section gets the same room, so that a long one cannot push out the dissent.
        cut = (clipped(text, most, f"… [`read` {name}]") for name, text in sections.items())
        return Brief(
            id=result.id,
            done=step.done,
            status=result.status,
            summary=_summary(facts, step, min(most, 400)),
            resolution=_resolution(proposal) if proposal else None,
            round=proposal.debate_round if proposal else None,
            report="\n\n".join(cut),
            parts=names,
        )

    return largest(build)


def _resolution(proposal: Proposal) -> str | None:
    """An agent is told to go by this field alone."""
    return "superseded" if proposal.superseded_by else proposal.resolution


def inbox(found: list[Proposal], limit: int, offset: int) -> Inbox:
    """As many as fit, up to `limit`. If `found` has more, the summary says how to go on."""
    due = [
        Due(
            id=one.id,
            title=clipped(one.title, 100),
            status=one.status,
            round=one.debate_round,
            summary=_summary([wording.verdict(one)], next_step(one), 120),
        )
        for one in found[offset:]
    ]

    def build(count: int) -> Inbox:
        more = f"More wait: call `inbox` with offset {offset + count}."
        summary = more if due[count:] else "That is all that waits for you."
        return Inbox(summary=summary, proposals=due[:count])

    return largest(build, limit)


def found(results: list[Result]) -> str:
    outlines = [(one.id, reports.of(one)) for one in results]
    lines = (
        f"{id}: {clipped(one.title, 100)} | {clipped(one.verdict, 150)}" for id, one in outlines
    )
    return "\n".join(lines) or "Nothing has all of those words. Try fewer."


def _summary(facts: list[str], step: Next, most: int) -> str:
    said = [clipped(fact, most) for fact in (*facts, step.cause)]
    return " ".join(filter(None, [*said, step.advice]))
