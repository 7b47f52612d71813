"""All of a result as named texts. They come from the resource, so the seal holds in them."""

from unswayed.attachments.resources import File
from unswayed.client.results import Council, Debate, Proposal, Result
from unswayed.proposals import wording
from unswayed.reports import as_text, precedents
from unswayed.reports.outline import Report, Section

CONTENTS = "contents"
# The sections that list the findings in short. To read one is to read them in full.
FINDINGS = ("findings", "settled")


def of(result: Result, report: Report) -> dict[str, str | File]:
    """What was put to the panel, as it was sent, and then the report's sections."""
    put = given(result)
    sections = {one.name: as_text.section(one) for one in report.sections if one.name not in put}
    if isinstance(result, Proposal):
        sections |= {name: sections["concerns"] for name in FINDINGS if name in sections}
        if latest := wording.last_readable(result):
            # The report tells this round in the sections that it leads with.
            name = f"round_{latest.round_number}"
            is_present = latest is result.rounds[-1] and latest.revealed
            rest = ["dissent", "opinions", *["concerns"] * is_present]
            told = (sections.get(part) for part in (name, *rest))
            sections[name] = "\n\n".join(filter(None, told))
        for round in result.rounds:
            if round.description != result.description:
                sections[f"text_{round.round_number}"] = round.description
    parts = put | sections
    sizes = (
        f"{name}: {part.name}, {part.characters:,} characters"
        if isinstance(part, File)
        else f"{name}: {len(part):,} characters"
        for name, part in parts.items()
    )
    return {CONTENTS: "\n".join([report.title, report.verdict, report.footer, "", *sizes])} | parts


def given(result: Result) -> dict[str, str | File]:
    """What the panel is given to read."""
    files = {f"file_{number}": file for number, file in enumerate(result.files, 1)}
    if isinstance(result, Debate):
        return {"text": result.topic, **files}
    if isinstance(result, Council):
        return {"text": result.question, **files}
    briefing = {"briefing": result.briefing} if result.briefing else {}
    options = {"options": "\n".join(f"- {one}" for one in result.options)} if result.options else {}
    told = as_text.section(Section("", "", precedents.in_full(result)))
    earlier = {"earlier": told} if told else {}
    return {"text": result.description or result.title, **options, **files, **earlier, **briefing}
