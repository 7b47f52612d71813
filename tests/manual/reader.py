"""Runs a page's examples in order, as one reader would type them, against a real server."""

import ast
import asyncio
import inspect
import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests import documents, forks
from tests.councils import scripts as councils
from tests.debates import scripts as debates
from tests.manual.pages import SERVER, examples
from tests.proposals import scripts as proposals
from tests.repos.repo import Repo
from tests.servers import Server, environment
from tests.standins.anthropic import AnthropicStandIn
from tests.standins.google import GoogleStandIn
from tests.standins.ollama import OllamaStandIn
from tests.standins.openai import OpenAIStandIn
from tests.standins.openrouter import OpenRouterStandIn
from unswayed import settings
from unswayed.instance import offline

TEXT = "Cache prices for an hour, since checkout is slow."
PACK = "display_name: Mine\npersonas: [sceptic, tester, analyst]\n"
# `ID` stands for the newest proposal or council, and `git diff` gives a small change.
SHELL = """
set -e -o pipefail
unswayed() {
  local code=0 here=() kind=proposals words=() word
  case $1 in council | synthesise) kind=councils ;; esac
  for word; do
    if [ "$word" = ID ]; then word=$(newest $kind); fi
    words+=("$word")
  done
  case $1 in export | import | doctor | audit) here=(-u UNSWAYED_URL -u UNSWAYED_KEY) ;; esac
  env "${here[@]}" unswayed "${words[@]}" || code=$?
  case $code in 3 | 4 | 5) return 0 ;; *) return $code ;; esac  # Verdicts are not failures.
}
newest() {
  curl "$UNSWAYED_URL/api/$1?limit=1" -H "Authorization: Bearer $UNSWAYED_KEY" |
    python -c 'import json, sys; print(json.load(sys.stdin)[0]["id"])'
}
git() { printf '%s\\n' '--- a/prices.py' '+++ b/prices.py' '@@ -1 +1 @@' '-ttl = 0' '+ttl = 60'; }
curl() { command curl --silent --show-error --fail-with-body "$@"; }
"""


def any_part(request):
    if debates.step(request):
        return debates.lively(request)
    if request.fields == {"vote"}:
        return {"vote": "approve"}
    if request.fields in ({"rationale", "answer"}, {"argument"}):
        return {"rationale": "I worked it out.", "answer": "A", "argument": "It adds up."}
    if "concerns" in request.fields:
        return proposals.ballot(request)
    return councils.council(request)


@pytest.fixture(scope="module")
def manual_server(tmp_path_factory):
    """Its own, since an example may edit system entries. Every provider is a stand-in."""
    kinds = {
        "ANTHROPIC_BASE_URL": AnthropicStandIn,
        "GOOGLE_GEMINI_BASE_URL": GoogleStandIn,
        "OLLAMA_BASE_URL": OllamaStandIn,
        "OPENROUTER_BASE_URL": OpenRouterStandIn,
    }
    with ExitStack() as stack:
        urls = {name: stack.enter_context(kind(any_part)).url for name, kind in kinds.items()}
        keys = {f"{name}_API_KEY": "test" for name in ("ANTHROPIC", "GOOGLE", "OPENROUTER")}
        openai = stack.enter_context(OpenAIStandIn(any_part))
        env = environment(tmp_path_factory.mktemp("manual"), openai, **urls, **keys)
        yield stack.enter_context(Server(env))


@pytest.fixture(scope="module")
def program():
    with forks.program() as folder:
        yield folder


@pytest.fixture
def desk(page, manual_server, program, tmp_path, home, monkeypatch):
    """A reader's folder and variables, with the files and the voters that the page names."""
    code = "\n".join(example.code for example in examples(page))
    org = manual_server.org()
    reader = org.add("Reader", role="admin", instance_admin=True)
    for name in {"Backend", "Security", *re.findall(r"--voter (\w+)", code)}:
        if not re.search(rf"(agent add |add_agent\(\"){name}\b", code, re.IGNORECASE):
            org.add(name, "external")
    own = {"UNSWAYED_URL": manual_server.url, "UNSWAYED_KEY": reader.key}
    own["PATH"] = os.pathsep.join([program, str(Path(sys.executable).parent), os.environ["PATH"]])
    for name, value in (manual_server.env | environment(home) | own).items():
        monkeypatch.setenv(name, value)
    if "unswayed export" in code:
        with offline.opened(settings.load()):
            pass  # An export needs an instance, and makes none.
    (folder := tmp_path / "desk").mkdir()
    monkeypatch.chdir(folder)
    for name in re.findall(r"(?<![\w/.-])\w[\w/-]*\.(?:md|rst|txt|diff|sql|pdf|ya?ml)\b", code):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(sample(name))
    if re.search(r"--(git|staged|repo)\b|\b(git|staged|repo)=", code):
        branch_with_a_change(folder)


def branch_with_a_change(folder):
    """One commit ahead of main, with one more edit staged."""
    repo = Repo(folder)
    repo.commit({"prices.py": "ttl = 0\n"}, "Begin")
    repo.git("switch", "--create", "cache")
    repo.commit({"prices.py": "ttl = 60\n"}, "Cache prices")
    repo.write({"prices.py": "ttl = 3600\n"})
    repo.git("add", "prices.py")


def sample(name):
    if name.endswith(".pdf"):
        return documents.pdf([TEXT])
    return (PACK if name.endswith(("yaml", "yml")) else TEXT).encode()


def follow(page, manual_server):
    for example in examples(page):
        assert not example.beyond_the_test, (
            f"{example.place} has `{example.beyond_the_test}`, which a test must not run. "
            "Put this on the line above it: <!-- not run: why -->"
        )
    shell, names = SHELL, {"__name__": "__main__"}
    for example in examples(page):
        code = SERVER.sub(manual_server.url, example.code)
        if example.language == "sh":
            shell += f"echo {example.place} >&2\n{code}"
            continue
        compiled = compile(code, example.place, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        if inspect.iscoroutine(rest := eval(compiled, names)):
            asyncio.run(rest)
    subprocess.run(["bash", "-c", shell], stdin=subprocess.DEVNULL, check=True)
