from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.proposals.scripts import opinion
from tests.proposals.states import agent, at, opened, voted
from tests.proposals.teams import refused
from unswayed.client import Client
from unswayed.errors import Conflict
from unswayed.proposals import moves, rights
from unswayed.proposals.amendments import changes
from unswayed.proposals.bodies import NewRound

OPPOSITE = "Never move billing to <b>events</b>."


@pytest.fixture
def amender(team):
    """A voter who has started round 2 with the opposite text."""
    person = team.org.add("Ana")
    team.propose(required=[team.voters[0].id, person.id], description="Do move billing to events.")
    team.vote("approve")
    person.ok("POST", f"{team.path}/opinions", **opinion(1, "reject"))
    person.ok("POST", f"{team.path}/rounds", description=OPPOSITE)
    return person


@pytest.fixture
def cli_of(cli, team, monkeypatch):
    def run(member, *arguments):
        monkeypatch.setenv("UNSWAYED_URL", team.org.server.url)
        monkeypatch.setenv("UNSWAYED_KEY", member.key)
        return cli(*arguments)

    return run


def test_after_an_amendment_a_vote_names_its_round_at_every_door(team, amender, cli_of):
    voter, said = team.voters[0], opinion(2)
    refused(team.send(0, reasoning="Fresh words."), 409, "amended")
    words = ["vote", team.id, "approve", "--reasoning", "New.", "--concern", "A", "--concern", "B"]
    assert "--round 2" in cli_of(voter, *words).stderr
    with Client(team.org.server.url, voter.key) as client, pytest.raises(Conflict, match="amended"):
        client.vote(team.id, **said)
    assert team.read()["rounds"][1]["submitted"] == []
    assert cli_of(voter, *words, "--round", 2).exit_code == 5


@pytest.mark.parametrize("door", ["api", "command", "python", "page"])
def test_after_an_amendment_a_decision_names_its_round(team, amender, cli_of, door):
    team.move(team.author, "escalate")

    def decide(**round):
        ruling = {"resolution": "approved", "note": "Go.", **round}
        if door == "api":
            team.move(team.admin, "decision", **ruling)
        elif door == "page":
            team.admin.post(f"/proposals/{team.id}/decision", data=ruling)
        elif door == "command":
            named = [f"--round={number}" for number in round.values()]
            cli_of(team.admin, "decide", team.id, "approve", "--note", "Go.", *named)
        else:
            with Client(team.org.server.url, team.admin.key) as client, suppress(Conflict):
                client.decide(team.id, **ruling)
        return team.read()["resolution"]

    assert [decide(), decide(round=1), decide(round=2)] == ["escalated", "escalated", "approved"]


def test_the_record_names_who_amended_and_marks_the_words(team, amender, cli_of):
    assert [round["amended_by"] for round in team.read()["rounds"]] == [None, amender.id]
    html = "<del>Do</del><ins>Never</ins> move billing to <ins>&lt;b&gt;</ins>events"
    for shown, marked in [
        (cli_of(team.admin, "show", team.id).stdout, "[-Do-]{+Never+} move billing"),
        (cli_of(team.admin, "show", team.id, "--format=md").stdout, "~~Do~~ **Never** move"),
        (cli_of(team.admin, "show", team.id, "--format=html").stdout, html),
        (team.admin.get(f"/proposals/{team.id}").text, html),
        (team.voters[0].get(f"/proposals/{team.id}/submit").text, html),
    ]:
        assert "Amended by Ana for round 2" in shown and marked in shown and "<b>ev" not in shown


def test_whoever_amended_the_text_does_not_decide_it(team, amender):
    team.move(team.author, "escalate")
    refused(team.move(amender, "decision", resolution="approved", note="Mine.", round=2), 403)
    assert amender.ok("GET", "/api/inbox") == []


def test_a_form_that_changes_only_line_ends_amends_nothing(team):
    team.propose(description="\nOne.\r\nTwo.")
    team.vote("approve", "reject")
    team.admin.post(f"/proposals/{team.id}/rounds", data={"description": "One.\r\nTwo."})
    assert [round["description"] for round in team.read()["rounds"]] == ["\nOne.\r\nTwo."] * 2


@pytest.mark.parametrize(
    ("later_text", "may_decide"),
    [(None, False), ("Delete every old invoice now.", False), ("Move billing slowly.", True)],
)
def test_an_amender_is_an_author_while_their_words_stand(later_text, may_decide):
    state = opened()
    for by, text in [("v0", "Delete every old invoice."), ("author", later_text)]:
        number = state.round.number
        state = voted(voted(state, 0, round=number), 1, "reject", round=number)
        state = moves.start_round(state, at(1), agent(by), NewRound(description=text))
    state = moves.escalate(state, at(2), agent("author"), None)
    assert ("decide" in rights.actions(state, agent("v0"))) == may_decide


@given(*[st.text("ab 字\n.", max_size=30)] * 2)
def test_the_marks_account_for_every_changed_character(before, after):
    marked = [part for passage in changes(before, after) for part in passage]
    gone, come = ("".join(w for mark, w in marked if mark == m) for m in ("del", "ins"))
    assert sorted(before + come) == sorted(after + gone)
    assert bool(marked) == (before != after)
