"""A council: what went wrong comes first, and the dissent stands beside the synthesis."""

from collections.abc import Iterator

from unswayed.councils.resources import Council, Dissent
from unswayed.councils.wording import who_answered
from unswayed.reports.outline import (
    Block,
    Box,
    Depth,
    Line,
    Prose,
    Report,
    Section,
    Table,
    Tone,
    document,
    footer,
    headline,
    items,
)


def outline(council: Council) -> Report:
    title = headline(council.question)
    notices = items(("", council.error), *(("", notice) for notice in council.notices))
    dissents: list[Block] = [_dissent(council, one) for one in council.minority_report]
    earlier: list[Block] = [
        Box(one.strategy_name, [Prose(one.content)], one.chair) for one in council.earlier_syntheses
    ]
    synthesis: list[Block] = [Prose(council.synthesis)] if council.synthesis else []
    question = [] if title == council.question else document(council.question, council.text_kind)
    files = items(("Read with it", ", ".join(file.name for file in council.files)))
    by = f"{council.strategy_name}, by {council.chair}"
    without_synthesis = Depth.RECORD if council.synthesis else Depth.SHORT
    sections = [
        Section("notices", "Read this first", notices, Depth.SHORT),
        Section("synthesis", f"Synthesis ({by})", synthesis, Depth.SHORT),
        Section("minority_report", "Minority report", dissents, Depth.SHORT),
        Section("standing", "Standing", list(_standing(council)), Depth.SHORT),
        Section("answers", "Answers", list(_answers(council)), without_synthesis),
        Section("rankings", "Rankings", list(_rankings(council))),
        Section("earlier_syntheses", "Earlier syntheses", earlier, without_synthesis),
        Section("text", "Question", files + question),
    ]
    tone: Tone = "plain" if council.status == "finished" else "warning"
    ending = footer(council.id, council.usage)
    return Report("Council", title, _outcome(council), tone, sections, ending)


def _outcome(council: Council) -> str:
    state = "Still running" if council.status == "running" else council.status.capitalize()
    return f"{state}. {who_answered(council)}"


def _dissent(council: Council, one: Dissent) -> Box:
    keys = [Line(f"{label} is by {council.name_of(id)}.") for label, id in one.labels.items()]
    return Box(council.name_of(one.member), [Line(one.dissent), *keys], "dissent", "warning")


def _standing(council: Council) -> Iterator[Block]:
    rows = [
        [
            str(place.rank or "-"),
            council.name_of(place.member),
            "not ranked" if place.score is None else f"{place.score:.0%}",
        ]
        for place in council.standing
    ]
    if rows:
        yield Table(["Rank", "Member", "Pairings won"], rows)
    if council.agreement is not None:
        yield Line(f"The rankers agreed on {council.agreement:.0%} of the pairs that they shared.")


def _answers(council: Council) -> Iterator[Block]:
    for answer in council.answers:
        name = council.name_of(answer.member)
        if answer.content:
            yield Box(name, [Prose(answer.content)], answer.model)
        else:
            yield Box(name, [Line(answer.error or "", "Did not answer")], answer.model, "bad")


def _rankings(council: Council) -> Iterator[Block]:
    for ranking in council.rankings:
        labels = [f"{label} is {council.name_of(id)}" for label, id in ranking.labels.items()]
        blocks = items(
            ("Best first", ", ".join(map(council.name_of, ranking.order))),
            ("Reasons", ranking.reasons),
            ("Unknown to the ranker", ", ".join(labels) if ranking.reasons else None),
            ("Left out", ranking.error),
        )
        yield Box(council.name_of(ranking.member), blocks, tone="bad" if ranking.error else "plain")
