import json

import pytest

from tests.debates.scripts import PERSONAS, TOPIC, playing, speaker, step
from tests.repos.repo import Repo
from tests.repos.test_doors import reading
from unswayed.errors import Invalid, TooLarge

MINUTES = b"The board met in May. Payroll is due every month, and takes a third of our cash."
LEDGER = b"In 2022 we had to sell at a loss of 61%."


def test_all_read_the_files_one_reads_its_own_and_code_checks_each_quote(hold, client, model):
    def quote(request):
        if speaker(request) == "Trader":
            return {"path": "ledger.txt", "quote": "we had to sell at a loss of 61%"}
        # It cannot have read that, so it is not found for this persona.
        is_turn = step(request) == "turn"
        return {"quote": "In 2022 we had to sell" if is_turn else "Payroll is due every month"}

    shared, own = client.upload("minutes.txt", MINUTES), client.upload("ledger.txt", LEDGER)
    debate = hold(2, {"quote": quote}, files=[shared.id], own_files={"trader": [own.id]})

    seats = [request for request in model.requests if speaker(request)]
    assert all(MINUTES.decode() in request.text for request in seats)
    assert {speaker(r) for r in model.requests if LEDGER.decode() in r.text} == {"Trader"}
    checked = {(m.author, m.citation.path, m.citation.quoted) for m in debate.messages[:3]}
    assert checked == {("Trader", "ledger.txt", True), ("Treasurer", None, False)}
    assert debate.cards[0].personas["treasurer"].citation.path == "minutes.txt"
    assert "NOT FOUND: “In 2022 we had to sell”" in model.requests[-1].text
    assert {file.name for file in debate.files} == {"minutes.txt", "ledger.txt"}


def test_personas_read_a_repository_and_quote_its_lines(cli, model, tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.commit({"pay.py": "import bank\nDAYS_OF_CASH = 30\n"})
    model.script = reading(
        "pay.py", playing(quote={"path": "pay.py", "quote": "DAYS_OF_CASH = 30"})
    )
    done = cli("debate", TOPIC, "--repo", repo.path, "--messages", 1, "--json")
    cited = json.loads(done.stdout)["messages"][0]["citation"]
    assert (cited["path"], cited["line"], cited["quoted"]) == ("pay.py", 2, True)


def test_a_file_that_does_not_fit_or_is_for_nobody_starts_nothing(config, model, request):
    config.write_text('[profiles."openai:scripted"]\nwindow = 4000')
    client = request.getfixturevalue("client")
    long = client.upload("long.txt", MINUTES * 400).id
    with pytest.raises(TooLarge, match="4,000"):
        client.start_debate(TOPIC, personas=PERSONAS, files=[long])
    with pytest.raises(Invalid, match="No persona is named 'Banker'"):
        client.start_debate(TOPIC, personas=PERSONAS, own_files={"Banker": [long]})
    assert (client.list_debates(), model.requests) == ([], [])
