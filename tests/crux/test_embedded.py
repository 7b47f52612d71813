import pytest

from tests.debates.scripts import PERSONAS, TOPIC, lively, step
from tests.standins.openai import Request
from unswayed.catalog.resources import Seat
from unswayed.crux import room
from unswayed.crux.talk import Setting
from unswayed.debates import terms
from unswayed.debates.resources import NewDebate
from unswayed.models.replies import Unusable
from unswayed.runs.run import Answer
from unswayed.settings import EMBEDDED_MODEL


def _reply(request):
    if "difference" in request.fields:
        return {"difference": "Spans of time", "kind": "horizon"}
    if step(request) == "stand":
        return lively(request) | {"position": "NO" if "are Trader" in request.user else "YES"}
    return lively(request)


class ScriptedRun:
    """No stand-in can serve a `local:` seat."""

    def __init__(self, **changes):
        self.requests, self._changes = [], changes

    async def ask(self, path, model, prompt, shape, check, **_):
        request = Request(model, prompt.shared, prompt.task, shape.model_json_schema(), False, {})
        self.requests.append(request)
        value = shape(**_reply(request) | self._changes)
        try:
            check(value)
        except Unusable as fault:
            return Answer(error=str(fault))
        return Answer(value)


async def held(run, model=EMBEDDED_MODEL, **more):
    seats = [Seat(id=persona["name"], model=model, **persona) for persona in PERSONAS[:2]]
    views = {seat.id: "So I say." for seat in seats}
    setting = Setting("room/1", TOPIC, "falls", "A chat.", seats, views, **more)
    return await room.hold(run, setting, "id")


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("model", "grounds", "sees_other"), [(EMBEDDED_MODEL, 2, False), ("openai:large", 4, True)]
)
async def test_embedded_seats_ask_why_once_and_take_sides_unseen(model, grounds, sees_other):
    run = ScriptedRun()
    assert (await held(run, model)).card
    steps = [step(request) for request in run.requests]
    assert steps.count("why") + steps.count("because") == grounds
    second_stand = run.requests[steps.index("stand") + 1]
    assert ("Treasurer: YES." in second_stand.system) == sees_other


@pytest.mark.anyio
async def test_embedded_seats_that_answer_alike_make_no_card():
    outcome = await held(ScriptedRun(position="YES"))
    assert outcome.card is None
    assert outcome.stalled_because == "All answer YES, so the question missed what divides them."


@pytest.mark.anyio
async def test_an_embedded_diagnosis_quotes_each_ground_under_its_speaker():
    assert (await held(ScriptedRun())).card.diagnosis == (
        "Spans of time. Treasurer: “The money is for later.” "
        "Trader: “It depends on when the money is needed [Trader].”"
    )


@pytest.mark.anyio
async def test_an_embedded_seat_puts_a_challenge_without_its_own_view_in_sight():
    run = ScriptedRun()
    await held(run, challenge="You forgot custody.")
    entry = run.requests[0]
    assert "You forgot custody." in entry.user
    assert "So I say." not in entry.text and PERSONAS[0]["brief"] not in entry.text


def test_embedded_defaults_are_nine_messages_one_room_and_one_challenge():
    small = terms.settle(NewDebate(topic=TOPIC), [EMBEDDED_MODEL], EMBEDDED_MODEL)
    assert (small.max_messages, small.max_detected, small.max_rooms) == (9, 1, 2)
    asked = terms.settle(NewDebate(topic=TOPIC, max_rooms=3), [EMBEDDED_MODEL], EMBEDDED_MODEL)
    assert (asked.max_detected, asked.max_rooms) == (3, 3)
