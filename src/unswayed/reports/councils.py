"""A council: what went wrong comes first, and the dissent stands beside the synthesis."""

from collections.abc import Iterator

from unswayed.councils.resources import Council, Place, Synthesis
from unswayed.reports.outline import (
    Block,
    Box,
    Depth,
    Paragraph,
    Prose,
    Report,
    Section,
    Tone,
    document,
    footer,
    headline,
    items,
)
from unswayed.text.showing import count


def outline(council: Council) -> Report:
    title = headline(council.question)
    notices = items(("", council.error), *(("", notice) for notice in council.notices))
    dissents = [
        (council.name_of(one.member), _explained(one.dissent, one.legend))
        for one in council.minority_report
    ]
    earlier: list[Block] = [
        Box(strategy(one), [Prose(one.content)], one.chair) for one in council.earlier_syntheses
    ]
    question = [] if title == council.question else document(council.question, council.text_kind)
    files = items(("Read with it", ", ".join(file.name for file in council.files)))
    if_unfinished = Depth.RECORD if council.status == "finished" else Depth.SUMMARY
    sections = [
        Section("notices", "Read this first", notices, Depth.SHORT),
        Section("synthesis", *_synthesis(council), Depth.SHORT),
        Section("minority_report", "Minority report", items(*dissents), Depth.SHORT),
        Section("standing", "Standing (share of pairings won)", _standing(council), Depth.SHORT),
        Section("answers", "Answers", list(_answers(council)), if_unfinished),
        Section("rankings", "Rankings", list(_rankings(council))),
        Section("earlier_syntheses", "Earlier syntheses", earlier),
        Section("strategy", f"Strategy: {strategy(council)}", items(("", council.strategy_text))),
        Section("text", "Question", files + question),
    ]
    tone: Tone = "plain" if council.status == "finished" else "warning"
    ending = footer(council.id, council.usage)
    return Report("Council", title, _outcome(council), tone, sections, ending)


def strategy(under: Council | Synthesis) -> str:
    version = f", version {under.strategy_version}" if under.strategy_version else ""
    return under.strategy_name + version


def _outcome(council: Council) -> str:
    state = "Still running" if council.status == "running" else council.status.capitalize()
    answered = sum(bool(answer.content) for answer in council.answers)
    models = count(council.distinct_models, "distinct model")
    return f"{state}. {answered} of {count(len(council.members), 'member')} answered, on {models}."


def _synthesis(council: Council) -> tuple[str, list[Block]]:
    if council.synthesis:
        title = f"Synthesis ({strategy(council)}, by {council.chair})"
        return title, [Prose(council.synthesis)]
    for answer in council.answers if council.status == "finished" else ():
        if answer.content:
            return f"The opinion of {council.name_of(answer.member)}", [Prose(answer.content)]
    return "", []


def _explained(text: str, legend: str) -> str:
    return f"{text}\n({legend})" if legend else text


def _standing(council: Council) -> list[Block]:
    models = {member.id: member.model for member in council.members}
    blocks = items(
        *(
            (council.name_of(place.member), f"{_score(place)} ({models[place.member]})")
            for place in council.standing
        )
    )
    if council.agreement is not None:
        agreed = f"The rankers agreed on {council.agreement:.0%} of the pairs that they shared."
        blocks.append(Paragraph(agreed))
    return blocks


def _score(place: Place) -> str:
    return "not ranked" if place.score is None else f"{place.score:.0%}, rank {place.rank}"


def _answers(council: Council) -> Iterator[Block]:
    for answer in council.answers:
        name = council.name_of(answer.member)
        if answer.content:
            looked_up = items(("Looked up", "; ".join(answer.looked_up)))
            yield Box(name, [Prose(answer.content), *looked_up], answer.model)
        else:
            yield Box(name, [Paragraph(answer.error or "", "Did not answer")], answer.model, "bad")


def _rankings(council: Council) -> Iterator[Block]:
    for ranking in council.rankings:
        blocks = items(
            ("Best first", ", ".join(map(council.name_of, ranking.order))),
            ("Reasons", _explained(ranking.reasons or "", ranking.legend)),
            ("Left out", ranking.error),
        )
        yield Box(council.name_of(ranking.member), blocks, tone="bad" if ranking.error else "plain")
