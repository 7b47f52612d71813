import socket
from itertools import islice

import pytest

import unswayed
from tests.councils import scripts
from unswayed.errors import Invalid, Unauthorized, Unavailable, WrongServer
from unswayed.proposals import resources


def test_server_that_is_down_is_unavailable():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with unswayed.Client(f"http://127.0.0.1:{deaf.getsockname()[1]}", "key") as client:
            for call in (client.inbox, lambda: next(client.events())):
                with pytest.raises(Unavailable, match="unswayed serve"):
                    call()


def test_url_of_something_else_is_the_wrong_server(model, org):
    for url in (model.url, "localhost", f"{org.server.url}/api", f"{org.server.url}/v1"):
        with unswayed.Client(url, org.admin.key) as client, pytest.raises(WrongServer, match="URL"):
            client.inbox()


def test_revoked_key_is_unauthorized_also_in_mid_stream(org):
    coder = org.add("Coder", "external")
    with unswayed.Client(org.server.url, coder.key) as client:
        events = client.events()
        next(events)
        org.admin.ok("POST", f"/api/agents/{coder.id}/key")

        with pytest.raises(Unauthorized, match="revoked"):
            list(events)
        with pytest.raises(Unauthorized, match="revoked"):
            client.inbox()


def test_refusal_names_its_field(client):
    with pytest.raises(Invalid) as refused:
        client.start_council(" ")

    assert refused.value.field == "question"


def test_events_replay_in_order_and_go_on_from_a_cursor(org, model):
    model.script = scripts.council
    with unswayed.Client(org.server.url, org.admin.key) as client:
        id = client.start_council("Which queue?").id
        events = list(client.follow(id))

        assert (events[0].name, events[-1].name) == ("council.started", "council.finished")
        assert list(islice(client.events(id, after=events[1].id), 2)) == events[2:4]


@pytest.mark.anyio
async def test_both_clients_work_inside_a_running_loop_as_in_a_notebook(org, model):
    model.script = scripts.council
    async with unswayed.AsyncClient(org.server.url, org.admin.key) as twin:
        id = (await twin.start_council("Which queue?")).id
        await twin.wait(id)
        with unswayed.Client(org.server.url, org.admin.key) as client:
            assert client.get_council(id) == await twin.get_council(id)
            assert scripts.SYNTHESIS in client.get_council(id)._repr_html_()


def test_importing_the_client_patches_no_resource():
    assert issubclass(unswayed.Proposal, resources.Proposal)
    assert not hasattr(resources.Proposal, "_repr_html_")


def test_sync_client_has_every_method_of_the_async_one():
    def methods(kind):
        return {name for name in dir(kind) if not name.startswith("_")} - {"close", "aclose"}

    assert methods(unswayed.Client) == methods(unswayed.AsyncClient)
