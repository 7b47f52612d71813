import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from itertools import count

import pytest

from tests.proposals.scripts import opinion
from unswayed.client import Client
from unswayed.errors import Conflict, Unavailable
from unswayed.proposals import revealing, service
from unswayed.text import embeddings


@pytest.fixture
def voters(client):
    keys = [client.add_agent(name, "external").key for name in "AB"]
    with ExitStack() as stack:
        yield [stack.enter_context(Client(key=key)) for key in keys]


def propose(client):
    return client.propose("Event-source billing", "Move billing to events.", voters=["A", "B"]).id


def vote(voters, id, number):
    return voters[number].vote(id, **opinion(number))


def test_others_can_write_while_the_last_two_votes_are_compared(client, voters, monkeypatch):
    id, embed, holders = propose(client), embeddings.embed, service.key_holders
    both, numbers, could_write = threading.Barrier(2), count(), []

    def just_before_the_lock(caller):
        if next(numbers) < 2:
            both.wait(30)
        return holders(caller)

    def watched(texts):
        write = threads.submit(client.add_project, f"Project {next(numbers)}")
        could_write.append(bool(wait([write], timeout=10).done))
        return embed(texts)

    monkeypatch.setattr(service, "key_holders", just_before_the_lock)
    monkeypatch.setattr(embeddings, "embed", watched)
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda number: vote(voters, id, number), range(2)))

    assert could_write and all(could_write)
    [round] = client.get_proposal(id).rounds
    assert (round.revealed, len(round.opinions)) == (True, 2)


def test_a_reveal_never_undoes_what_happened_while_it_was_worked_out(client, voters, monkeypatch):
    id, embed = propose(client), embeddings.embed

    def withdrawing(texts):
        monkeypatch.setattr(embeddings, "embed", embed)
        client.withdraw(id)
        return embed(texts)

    vote(voters, id, 0)
    monkeypatch.setattr(embeddings, "embed", withdrawing)
    with pytest.raises(Conflict):
        vote(voters, id, 1)
    assert client.get_proposal(id).resolution == "withdrawn"


def test_a_long_round_is_revealed_alike_in_a_child_process(client, voters, monkeypatch):
    def revealed():
        id = propose(client)
        proposal = [vote(voters, id, number) for number in range(2)][-1]
        [round] = proposal.rounds
        return (
            proposal.status,
            [f.reason for f in proposal.flags],
            [f.concerns for f in round.findings],
            round.unchecked,
        )

    here = revealed()
    monkeypatch.setattr(revealing, "LONGEST_IN_PROCESS", 0)
    monkeypatch.setattr(embeddings, "embed", lambda _: pytest.fail("It ran in this process."))
    assert revealed() == here


def test_a_vote_whose_reveal_dies_can_be_sent_again(client, voters, monkeypatch):
    id = propose(client)
    vote(voters, id, 0)
    with monkeypatch.context() as patch:
        patch.setattr(revealing, "LONGEST_IN_PROCESS", 0)
        patch.setattr("sys.executable", "false")
        with pytest.raises(Unavailable, match="could not be revealed"):
            vote(voters, id, 1)
    assert vote(voters, id, 1).rounds[0].revealed
