from itertools import chain

from tests.compatibility.sample import opened
from tests.councils.scripts import ask, council
from tests.servers import MODEL, environment
from unswayed.client import Client
from unswayed.instance.schema import TENANT


def test_a_text_is_stored_once_however_many_prompts_hold_it(model, home):
    model.script = council
    with Client() as client:
        file = client.upload("terms.txt", b"The supplier shall deliver on time. " * 8000)
        assert ask(client, models=[MODEL] * 6, files=[file.id]).status == "finished"

    with opened(environment(home, model)) as instance, instance.tenant("default").read() as tx:
        rows = [tx.execute(table.select()).all() for table in TENANT.metadata.sorted_tables]
    # Once as the file, and once as the part of the prompts that holds it.
    assert len(model.requests) == 13
    assert sum(str(value).count("The supplier") for row in chain(*rows) for value in row) == 16_000
