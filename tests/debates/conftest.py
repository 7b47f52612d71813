import pytest

from tests.debates.scripts import PERSONAS, TOPIC, playing


@pytest.fixture
def hold(client, model):
    """Runs a debate to its end. `script` holds the steps that differ from the usual."""

    def hold(personas=2, script=None, topic=TOPIC, **terms):
        model.script = script if callable(script) else playing(**script or {})
        cast = PERSONAS[:personas] if isinstance(personas, int) else personas
        terms = {"max_messages": 3, "max_rooms": 1, "seed": 1} | terms
        id = client.start_debate(topic, personas=cast, **terms).id
        client.wait(id)
        return client.get_debate(id)

    return hold
