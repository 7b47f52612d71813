import hashlib
from itertools import chain

from hypothesis import given
from hypothesis import strategies as st

from tests.compatibility.sample import opened
from tests.councils import scripts
from tests.councils.scripts import ask
from tests.debates.scripts import LIVELY, PERSONAS, lively
from tests.proposals.scripts import panel
from tests.servers import MODEL, environment
from unswayed.attachments.tables import files
from unswayed.client import Client
from unswayed.instance.schema import TENANT
from unswayed.prompts import fences
from unswayed.runs.tables import calls, texts

TERMS = "".join(f"The supplier shall deliver <b>{n}</b> on time.\n" for n in range(2000))


def stored(home, model):
    with opened(environment(home, model)) as instance, instance.tenant("default").read() as tx:
        return {table: tx.execute(table.select()).all() for table in TENANT.metadata.sorted_tables}


def times(words, *tables):
    return sum(str(value).count(words) for row in chain(*tables) for value in row)


def test_a_text_is_stored_once_however_many_prompts_hold_it(model, home):
    model.script = scripts.playing(lambda request: f"Opening. {scripts.answer(request) * 20}")
    with Client() as client:
        file = client.upload("terms.txt", TERMS.encode())
        first = ask(client, models=[MODEL] * 6, files=[file.id])
        assert ask(client, "And then?", follows=first.id).status == "finished"
        model.script = panel(Tester="reject")
        assert client.wait(client.start_review("Sign it.", files=[file.id]).id).status == "finished"

    rows = stored(home, model)
    assert times("The supplier", *rows.values()) == 2000
    assert times("Opening.", [row for row in rows[texts] if row.run_id == first.id]) <= 6

    kept = {row.digest: row.text for row in rows[texts]}
    kept |= {hashlib.sha256(row.text.encode()).hexdigest()[:32]: row.text for row in rows[files]}
    saved = [
        "\n\n".join("".join(map(kept.get, digests)) for _, *digests in call.messages)
        for call in rows[calls]
    ]
    assert sorted(saved) == sorted(f"{one.system}\n\n{one.user}" for one in model.requests)


def test_a_debates_topic_is_not_stored_again_with_each_message(model, home):
    model.script = lively
    with Client() as client:
        topic = f"Should we sign? {TERMS[:1000]}"
        client.wait(client.start_debate(topic, personas=PERSONAS, **LIVELY).id)
    assert times("Should we sign?", stored(home, model)[texts]) == 1


@given(st.lists(st.sampled_from(["<a>", '<a b="c">', "</a>", "<b>", "</b>", "\n", "<", "xyz"])))
def test_a_prompts_pieces_join_to_it_again(parts):
    assert "".join(fences.split("".join(parts), 2)) == "".join(parts)
