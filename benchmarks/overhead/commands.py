"""Commands on a data folder, in new processes, on a model that answers at once."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks.engine.contest import ENVIRONMENT
from benchmarks.reviews import commit
from tests.proposals.scripts import ballot
from tests.standins.openai import Call, OpenAIStandIn

UNSWAYED = Path(sys.executable).with_name("unswayed")
PLAN = Path(__file__).parents[2] / "src/unswayed/examples/cache-prices.md"
CHANGE = {
    "path": "shop/prices.py",
    "file": "def total(prices):\n    return sum(prices)\n",
    "old": "sum(prices)",
    "new": "round(sum(prices), 2)",
    "name": "rounding",
    "message": "Round the total",
}
ONE_CALL = """
import sys
from openai import OpenAI

messages = [{"role": "user", "content": open(sys.argv[1]).read()}]
print(OpenAI().chat.completions.create(model="scripted", messages=messages).choices[0].message)
"""
LIBRARIES = "import sqlalchemy, typer, rich.console; from pydantic import BaseModel"
MCP_SDK = "from mcp.server import MCPServer"
GREETING = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "benchmark", "version": "1"},
    },
}


def script(request):
    if "read_file" in request.tools and not request.calls:
        return Call("read_file", {"path": CHANGE["path"]})
    return ballot(request) if "vote" in request.fields else "It looks sound."


@contextmanager
def workplace():
    """A repository to work in, and the variables for an empty data folder and the model."""
    with tempfile.TemporaryDirectory() as folder, OpenAIStandIn(script) as model:
        commit(CHANGE, repository := Path(folder, "repository"))
        own = {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "none"}
        own |= {"UNSWAYED_MODEL": "openai:scripted", "UNSWAYED_HOME": f"{folder}/home"}
        yield {"cwd": repository, "env": ENVIRONMENT | own}


def to_exit(where, *command):
    began = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, **where)
    assert done.returncode in (0, 3, 4), done.stderr  # The last two are verdicts.
    return time.perf_counter() - began


def to_first_answer(where):
    began, pipes = time.perf_counter(), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([UNSWAYED, "mcp"], text=True, **pipes, **where) as server:
        print(json.dumps(GREETING), file=server.stdin, flush=True)
        assert "result" in json.loads(server.stdout.readline())
        return time.perf_counter() - began


def rows(given):
    with workplace() as where:
        ours, python = partial(to_exit, where, UNSWAYED), partial(to_exit, where, sys.executable)
        first = [UNSWAYED, "review", PLAN, "--advisory", "--json"]
        id = json.loads(subprocess.check_output(first, stderr=subprocess.PIPE, **where))["id"]
        one_call = "One call with the OpenAI SDK", partial(python, "-c", ONE_CALL, PLAN)
        libraries = "Importing four libraries", partial(python, "-c", LIBRARIES)
        measures = {
            "`review` of a plan": (partial(ours, "review", PLAN, "--advisory"), one_call),
            "`review --git`, with tools": (
                partial(ours, "review", "--git", "HEAD", "--advisory"),
                one_call,
            ),
            "`list proposals`": (partial(ours, "list", "proposals"), libraries),
            "`show`": (partial(ours, "show", id), libraries),
            "`mcp`, to its first answer": (
                partial(to_first_answer, where),
                ("Importing the MCP SDK's server", partial(python, "-c", MCP_SDK)),
            ),
            "`--help`": (
                partial(ours, "--help"),
                ("Importing Typer and Rich", partial(python, "-c", "import typer, rich.console")),
            ),
        }
        for name, (measure, (floor_name, floor)) in measures.items():
            # In turns, so that both meet the same load. The first pair fills the caches.
            pairs = [(measure(), floor()) for _ in range(given.repeats + 1)][1:]
            seconds, floor_seconds = map(statistics.median, zip(*pairs, strict=True))
            yield name, seconds, floor_name, floor_seconds, "s"
