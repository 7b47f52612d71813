"""What must hold of an organisation's store, whatever has gone wrong."""

import time
from collections import Counter, defaultdict
from dataclasses import dataclass

import sqlalchemy as sa

from tests.compatibility.sample import everyone
from tests.debates import scripts as debates
from unswayed.proposals.tables import rounds
from unswayed.runs.tables import calls, runs, texts

WORK = {
    "proposal": lambda name: (
        "/api/projects/default/proposals",
        {"title": name, "description": f"Move billing to events. {name}", "pack": "review"},
    ),
    "council": lambda name: ("/api/councils", {"question": f"Which queue should we use? {name}"}),
    "debate": lambda name: (
        "/api/debates",
        {"topic": f"{debates.TOPIC} {name}", "personas": debates.PERSONAS[:2], "max_rooms": 1}
        | {"max_messages": 3, "turns": "round_robin", "seed": 1},
    ),
}


@dataclass
class Paid:
    prompt: tuple[str, str]
    at: float
    key: str


class Till:
    """A script that notes each call as it comes in."""

    def __init__(self, script=everyone):
        self.script, self.paid = script, []

    def __call__(self, request):
        key = request.headers["authorization"].removeprefix("Bearer ")
        self.paid.append(Paid((request.system, request.user), time.time(), key))
        return self.script(request)


def statuses(tenant):
    with tenant.read() as tx:
        return dict(tx.execute(sa.select(runs.c.id, runs.c.status)).all())


def voided(events):
    """The ids between two starts of one synthesis, where the second deleted the first's deltas."""
    starts = defaultdict(list)
    for event in events:
        if event.name == "synthesis.started":
            starts[event.subject].append(event.id)
    return {id for ids in starts.values() for id in range(ids[0], ids[-1])}


def check(tenant, paid):
    """Gives the events. `paid` are the calls that may not repeat a saved one."""
    with tenant.read() as tx:
        events = tx.events_after(0, None, 10**9)
        missing = set(range(1, tx.last_event() + 1)) - {event.id for event in events}
        assert missing <= voided(events), "An event was lost."
        revealed = tx.execute(sa.select(rounds.c["proposal_id", "number"]).where(rounds.c.revealed))
        told = [(e.subject, e.data["round"]) for e in events if e.name == "round.revealed"]
        assert sorted(told) == sorted(map(tuple, revealed)), "A round was not revealed once."
        saved = tx.execute(sa.select(calls).where(calls.c.error.is_(None))).all()
        kept = {(row.run_id, row.digest): row.text for row in tx.execute(texts.select())}

    endings = Counter(
        e.subject for e in events if e.name in ("council.finished", "debate.finished")
    )
    assert set(endings.values()) <= {1}, "A run finished twice."
    asked = defaultdict(list)
    for call in paid:
        asked[call.prompt].append(call.at)

    def prompt(call):
        return tuple(
            "\n\n".join(
                "".join(kept[call.run_id, digest] for digest in digests)
                for role, *digests in call.messages
                if role == wanted
            )
            for wanted in ("system", "user")
        )

    twice = Counter((call.run_id, prompt(call)) for call in saved)
    assert set(twice.values()) <= {1}, "A saved call was repeated, and saved again."
    last_saved = {prompt(call): call.at for call in sorted(saved, key=lambda c: c.at)}
    assert not saved or last_saved.keys() & asked.keys(), "The prompts cannot be matched."
    for sent, at in last_saved.items():
        assert max(asked[sent], default=0) <= at.timestamp(), "A saved call was repeated."
    return events
