import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.models.seats import OPINION
from tests.runs.bench import benched
from tests.servers import eventually
from tests.standins.loopback import Call
from unswayed.config import ToolServer, read
from unswayed.errors import Invalid
from unswayed.runs import tool_servers

pytestmark = pytest.mark.anyio

COMMAND = [sys.executable, str(Path(__file__).with_name("tool_server.py"))]
WIKI = f'[tools.wiki]\ncommand = {json.dumps(COMMAND)}\noffer = ["search"]\n'


def searching(*texts):
    calls = [Call("wiki_search", {"text": text}) for text in texts]
    return lambda request: OPINION if request.calls else calls


async def test_only_listed_tools_are_offered_and_results_are_fenced_bounded_and_saved(
    config, monkeypatch, capfd
):
    config.write_text(f'{WIKI}env = ["WIKI_TOKEN"]')
    monkeypatch.setenv("WIKI_TOKEN", "secret")
    calls = [Call("wiki_search", {"text": text}) for text in ("refunds", "variables", "everything")]
    calls += [Call("wiki_delete_page", {"name": "Home"}), Call("wiki_search", {"words": 1})]
    async with benched(monkeypatch) as bench:
        bench.server.script = lambda request: OPINION if request.calls else calls
        result = await bench.ask(files=None)
        monkeypatch.delenv("WIKI_TOKEN")  # So the server cannot be started again.
        assert await bench.ask(files=None) == result

    first, last = bench.server.requests
    page, variables, everything, unlisted, misspelt = last.results
    assert list(first.tools) == ["wiki_search"] and "text" in first.tools["wiki_search"]["required"]
    assert "refunds are capped" in page and page.count("</tool_result>") == 1
    assert "WIKI_TOKEN" in variables and "OPENAI" not in variables
    assert len(everything) < 16_200 and "Cut here" in everything
    assert "Unknown tool" in unlisted and "Error" in misspelt
    assert len(result.looked_up) == 3 and "refunds are capped" in result.looked_up[0].text
    assert "refunds" not in "".join(capfd.readouterr())


@pytest.mark.parametrize(("text", "told"), [("hang", "did not answer in 8 s"), ("crash", "Error")])
async def test_a_call_that_hangs_or_crashes_goes_back_to_the_model(
    config, monkeypatch, caplog, text, told
):
    config.write_text(f"{WIKI}timeout = 8")
    async with benched(monkeypatch) as bench:
        bench.server.script = searching(text)
        result = await bench.ask()
    assert result.value and not result.looked_up
    assert told in bench.server.requests[-1].results[0]
    assert "[tools.wiki]" in caplog.text and text not in caplog.text


async def test_a_server_at_a_url_is_used_and_named_when_it_is_down(config, monkeypatch):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    config.write_text(f'[tools.wiki]\nurl = "http://127.0.0.1:{port}/mcp"\noffer = ["search"]')
    async with benched(monkeypatch) as bench:
        bench.server.script = searching("refunds")
        assert "[tools.wiki] could not be reached" in (await bench.ask()).error
        assert not bench.server.requests
        with subprocess.Popen([*COMMAND, str(port)]) as server:
            try:
                eventually(listens)
                result = await bench.ask(retries=1)
            finally:
                server.kill()
    assert "refunds are capped" in result.looked_up[0].text


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"command": ["/nowhere/wiki"]}, "could not be started"),
        ({"command": ["true"]}, "could not be started, or stopped"),
        ({"command": ["cat"], "env": ["WIKI_TOKEN"]}, "needs the variable WIKI_TOKEN"),
        ({"command": ["sleep", "600"], "timeout": 0.2}, "did not answer in 0.2 s"),
        ({"command": COMMAND}, "has no tool find. Its offer can list: search, delete_page."),
    ],
    ids=["absent", "exits", "variable", "slow silent", "slow lacks"],
)
async def test_a_server_that_cannot_serve_is_named_with_the_cause(entry, cause):
    assert cause in await tool_servers.fault("wiki", ToolServer(offer=["find"], **entry))


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('command = ["x"]', "offer"),
        ('offer = ["a"]', "either command or url"),
        ('offer = ["a"]\ncommand = ["x"]\nenv = ["TOKEN=secret"]', "never its value"),
        ('offer = ["a"]\nurl = "https://me:secret@wiki.test"', "no login"),
        ('offer = ["a"]\nurl = "https://wiki.test"\nkey_variable = "sk-secret"', "never its value"),
        ('offer = ["a.b", "a_b"]\ncommand = ["x"]', "one name"),
    ],
)
def test_a_wrong_entry_is_refused_without_its_value(config, entry, cause):
    config.write_text(f"[tools.wiki]\n{entry}")
    with pytest.raises(Invalid, match=cause) as refusal:
        read(config)
    assert "secret" not in str(refusal.value)
