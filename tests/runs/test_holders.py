"""A run has one holder at a time, and none is left with a dead one."""

import json
import signal

import pytest

from tests.compatibility.sample import everyone
from tests.councils.scripts import asked, settled
from tests.faults import forks
from tests.runs.proxy import Held
from tests.servers import environment, eventually
from tests.standins.loopback import Refusal
from unswayed.client import Client


def command(env, *arguments):
    process = forks.Worker(env)
    process.arguments = tuple(map(str, arguments))
    process.process = process.spawn()
    return process


def test_a_retry_sends_nothing_that_is_in_flight_on_the_server(org, model):
    model.script = lambda request: Refusal(400)
    id = org.admin.ok("POST", "/api/councils", question="Which queue?")["id"]
    org.admin.settled(id)
    model.script, model.requests[:] = Held(), []
    org.admin.ok("POST", f"/api/runs/{id}/retry")
    eventually(lambda: model.in_flight == 4)

    for _ in range(3):
        org.admin.ok("POST", f"/api/runs/{id}/retry")
    other = org.admin.ok("POST", "/api/councils", question="And then?")["id"]
    eventually(lambda: sum("And then?" in request.text for request in model.requests) == 4)
    model.script.released.set()

    assert [org.admin.settled(one)["status"] for one in (id, other)] == ["finished"] * 2
    assert len(asked(model, "answer")) == 8


def test_a_second_command_leaves_a_run_to_the_first(client, model):
    model.script = held = Held()
    council = client.start_council("Which queue?")
    eventually(lambda: model.in_flight == 4)

    with Client() as second:
        second.retry(council.id)
        second.wait(second.start_council("Too dear?", max_cost=0).id)
    held.released.set()

    assert settled(client, council).status == "finished"
    assert len(asked(model, "answer")) == 4


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=lambda how: how.name)
def test_a_review_that_was_killed_goes_on_when_it_is_run_again(home, model, tmp_path, how):
    (tmp_path / "a.md").write_text("# Billing\n\nMove billing to events.")
    env, review = environment(home, model), ("review", tmp_path / "a.md", "--ref", "r", "--json")
    model.script = Held()
    first = command(env, *review)
    eventually(lambda: model.in_flight == 3)
    first.stop(how)
    model.script = everyone

    again = command(env, *review)

    assert again.process.wait(60) == 3
    assert json.loads(again.log[again.log.index("{") :])["resolution"] == "rejected"


def test_a_server_shows_a_killed_commands_council_as_interrupted(home, model):
    env, model.script = environment(home, model), Held()
    with forks.Server(env) as server:
        council = command(env, "council", "Which queue?", "--project", "default")
        eventually(lambda: model.in_flight == 4)
        council.kill()

        [listed] = server.root.ok("GET", "/api/councils")
        run = server.root.settled(listed["id"])

    assert (run["status"], run["error"]) == ("cancelled", "It was interrupted.")
    assert len(model.requests) == 4
