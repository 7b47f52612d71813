"""The track record: each panel, then each model and agent."""

from unswayed.reports.outline import Block, Box, Paragraph, Report, Section, items
from unswayed.text.showing import count
from unswayed.track_record import wording
from unswayed.track_record.resources import PanelRecord, TrackRecord


def outline(record: TrackRecord) -> Report:
    voters: list[Block] = [
        Box(
            name,
            items(*((label, wording.rate(of)) for label, of in wording.of_voter(one))),
            wording.too_few(one),
        )
        for name, one in wording.voters(record)
    ]
    sections = [
        Section("panels", "Panels", [*map(_panel, record.panels)]),
        Section("voters", "Models and agents", voters),
    ]
    verdict = f"{count(len(record.panels), 'panel')} and {count(len(record.models), 'model')}."
    ending = "Ranges are 95% intervals."
    return Report(
        "Track record",
        "Track record",
        verdict if voters else wording.EMPTY,
        "plain",
        sections,
        ending,
    )


def _panel(panel: PanelRecord) -> Block:
    seats = (f"{name} on {model}" for name, model in zip(panel.seats, panel.models, strict=True))
    rates = ((label, wording.rate(of)) for label, of in wording.rates(panel))
    said = map(Paragraph, [wording.standing(panel), *wording.caveats(panel)])
    return Box(", ".join(seats), [*said, *items(*rates, *wording.facts(panel))], panel.project)
