from tests.debates.scripts import PERSONAS, playing, step
from tests.standins.openai import Refusal

TEXT = "Put a tenth of the reserves into bitcoin."


def voting(rooms):
    """The Trader rejects until a card is in its briefing. Everyone else approves."""

    def script(request):
        if step(request):
            return rooms(request)
        name = next(p["name"] for p in PERSONAS if p["brief"] in request.text)
        objects = name == "Trader" and "counts in decades" not in request.text
        return {
            "rationale": {"Trader": "Payroll is due monthly.", "Treasurer": "Cash decays."}.get(
                name, "Hard assets endure."
            ),
            "concerns": ["Custody may fail.", "Auditors may object."],
            "vote": "reject" if objects else "approve",
            "changed_because": "The reserves are not needed for a decade.",
        }

    return script


def review(client, **fields):
    id = client.propose("Reserves", TEXT, **{"personas": PERSONAS[:3], "crux": True} | fields).id
    client.wait(id)
    return client.get_proposal(id)


def test_one_seat_of_each_side_meets_and_the_card_joins_the_briefing_without_names(client, model):
    model.script = voting(playing())
    first, second = review(client).rounds
    [card] = first.cards
    votes = {opinion.agent_id: opinion.vote for opinion in first.opinions}
    assert sorted(votes[id] for id in card.personas) == ["approve", "reject"]
    assert second.consensus == "approved"
    briefed = [r for r in model.requests if "vote" in r.fields and "counts in decades" in r.text]
    assert len(briefed) == 3
    assert not any(p["name"] in request.system for p in PERSONAS for request in briefed)


def test_without_the_policy_no_room_is_held(client, model):
    model.script = voting(playing())
    review(client, crux=False)
    assert not any(map(step, model.requests))


def test_a_stalled_room_is_noted_and_the_rounds_go_on(client, model):
    model.script = voting(playing(verdict={"accurate": "no"}))
    proposal = review(client)
    assert (len(proposal.rounds), proposal.rounds[0].cards) == (3, [])
    assert "stalled at the steelman" in proposal.rounds[0].notices[0]


def test_no_model_speaks_for_a_person(client, model):
    model.script = voting(playing())
    id = review(client, personas=PERSONAS[1:2], voters=["owner"]).id
    client.vote(id, "approve", "Cash decays.", ["Keys get lost.", "Taxes may rise."], round=1)
    client.wait(id)
    [round] = client.get_proposal(id).rounds
    assert (round.revealed, round.cards) == (True, [])
    assert "a model seat on each side" in round.notices[0]
    assert not any(map(step, model.requests))


def test_a_room_that_meets_an_outage_stops_the_run_and_a_retry_takes_it_up(client, model):
    model.script = voting(playing(cause=Refusal(401)))
    stopped = review(client)
    assert (stopped.run, len(stopped.rounds), stopped.rounds[0].notices) == ("failed", 1, [])
    assert "stalled at the diagnosis" in stopped.obstacles[0]

    model.script = voting(playing())
    model.requests.clear()
    client.retry(stopped.id)
    client.wait(stopped.id)
    assert step(model.requests[0]) == "cause"
    assert len(client.get_proposal(stopped.id).rounds[0].cards) == 1


def test_a_whole_rationale_is_a_seats_view_and_a_resolved_card_says_what_changed(client, model):
    usual = voting(playing(stand={"position": "NO"}))
    view = "The upside is real. I grant the hedge too. But payroll is due monthly."

    def script(request):
        said = usual(request)
        return said | {"rationale": view} if said.get("vote") == "reject" else said

    model.script = script
    review(client)
    assert f"came in saying: <quoted>I reject. {view}" in next(filter(step, model.requests)).system
    assert "What changed: The payroll example moved me" in model.requests[-1].system
