import json

import pytest

from tests.proposals.scripts import panel


@pytest.fixture
def past(tmp_path):
    """Writes a file with so many cases of each outcome."""

    def past(approved=0, rejected=0, start=0):
        outcomes = ["approved"] * approved + ["rejected"] * rejected
        lines = (
            {"text": f"Past case {n}.", "outcome": one} for n, one in enumerate(outcomes, start)
        )
        (file := tmp_path / f"cases-{start}.jsonl").write_text("\n".join(map(json.dumps, lines)))
        return file

    return past


@pytest.fixture
def review(client, model):
    model.script = panel()

    def review(text, **terms):
        id = client.propose(text, text, **terms).id
        client.wait(id)
        return client.get_proposal(id)

    return review
