from hypothesis import given
from hypothesis import strategies as st

from tests.proposals.scripts import ballot, panel
from tests.standins.openai import Refusal
from unswayed.client import Client
from unswayed.proposals import parts
from unswayed.text import diffs


def added(path, lines):
    body = "".join(f"+{path}_{n} = compute({n})\n" for n in range(lines))
    return (
        f"diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n@@ -0,0 +1,{lines} @@\n{body}"
    )


@given(st.lists(st.integers(1, 40), min_size=1, max_size=6), st.integers(60, 400))
def test_every_line_is_in_one_part_and_a_file_is_cut_only_if_it_must_be(sizes, room):
    rows = diffs.rows("".join(added(f"f{n}", size) for n, size in enumerate(sizes)))
    cut = parts.split(rows, room)
    assert [row for part in cut for row in part if "continued" not in row.text] == list(rows)
    assert all(parts.size(part) <= room for part in cut)
    for number, size in enumerate(sizes):
        if parts.size(diffs.rows(added(f"f{number}", size))) <= room:
            assert sum(any(row.path == f"f{number}" for row in part) for part in cut) == 1


def test_a_change_too_large_for_the_window_is_approved_only_once_every_part_is_read(model, config):
    config.write_text('[profiles."openai:m"]\nwindow = 4000\n')
    text = added("a", 200) + added("b", 200) + added("c", 200)

    def script(request):
        if "c_199" in request.system:
            return Refusal(400, "No.")
        return ballot(request)

    model.script = script
    with Client() as client:
        id = client.wait(client.start_review(text, models=["openai:m"] * 2).id).id
        proposal = client.get_proposal(id)
        assert (proposal.run, proposal.rounds[0].submitted) == ("failed", [])
        assert "went unread" in proposal.rounds[0].failed[0].error

        model.script = lambda r: ballot(r, "reject") if "c_199" in r.system else panel()(r)
        client.wait(client.retry(id).id)
        assert client.get_proposal(id).rounds[0].consensus == "rejected"
    read = "".join(request.system for request in model.requests)
    assert all(f"+{path}_{n} = " in read for path in "abc" for n in range(200))
    assert max(request.tokens for request in model.requests) < 4000
