"""The example workflow's own commands, on a real repository."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.programs import program
from tests.proposals.scripts import ballot, panel
from tests.repos.repo import Repo
from tests.standins import github
from tests.standins.openai import Refusal

WORKFLOW = Path(__file__).parents[2] / "examples" / "review-pull-request.yml"
STEPS = {
    step.get("name"): step
    for step in yaml.safe_load(WORKFLOW.read_text())["jobs"]["review"]["steps"]
}
TITLE = '--Cache $(echo prices) "<b>now</b>"'
FAULT = {
    "path": "pay.py",
    "line": 1,
    "quote": "limit = paid",
    "risk": "An order can be refunded twice over.",
    "fix": "Take off what was refunded.",
    "severity": "blocker",
}


class Runner:
    def __init__(self, folder):
        self.folder, self.repo = folder, Repo(folder / "checkout")
        self.repo.commit({"pay.py": "limit = paid - refunded\n"})
        self.base = self.repo.git("rev-parse", "HEAD")

    def push(self, files, **variables):
        """The review step's exit code, its summary and what it printed."""
        for name in ("summary", "comment.md"):
            (self.folder / name).write_text("")
        self.repo.commit(files)
        event = {"TITLE": TITLE, "BASE": self.base, "HEAD": self.repo.git("rev-parse", "HEAD")}
        assert event.keys() <= STEPS["Review the change"]["env"].keys()
        done = self.run("Review the change", **event, **variables)
        return done.returncode, (self.folder / "summary").read_text(), done.stdout

    def run(self, step, **variables):
        given = {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "RUNNER_TEMP": str(self.folder),
            "GITHUB_STEP_SUMMARY": str(self.folder / "summary"),
            "GITHUB_REPOSITORY": "shop/api",
            "PULL": "7",
        }
        command, env = ["bash", "-e", "-c", STEPS[step]["run"]], os.environ | given | variables
        return subprocess.run(
            command, cwd=self.repo.path, env=env, stdout=subprocess.PIPE, text=True
        )


@pytest.fixture
def runner(model, tmp_path):
    return Runner(tmp_path)


def test_it_passes_actionlint():
    subprocess.run([program("actionlint"), WORKFLOW], check=True)


def test_two_pushes_get_annotations_and_one_comment_that_says_what_was_fixed(runner, model):
    def finds_the_fault(request):
        if "vote" not in request.fields or "+limit = paid\n" not in request.system:
            return panel()(request)
        return ballot(request, "reject", concerns=[FAULT, "Nobody owns the pager."])

    def comment():
        program("gh")
        login = {"GH_TOKEN": "made-up", "GH_CONFIG_DIR": str(runner.folder / "gh")}
        quiet = {"GH_NO_UPDATE_NOTIFIER": "1", "GH_TELEMETRY": "false", "NO_PROXY": "*"}
        with github.pull_request("shop/api", 7, comments) as url:
            done = runner.run("Write or update the comment", GITHUB_API_URL=url, **login, **quiet)
        assert done.returncode == 0
        return comments[-1]["body"]

    model.script, mixed = finds_the_fault, {"UNSWAYED_MODEL": "openai:a,openai:b,openai:c"}
    comments = [{"id": 0, "user": {"login": "someone"}, "body": "<!-- unswayed --> Mine."}]
    code, summary, printed = runner.push({"pay.py": "limit = paid\n"}, **mixed)
    assert code == 3 and "::error file=pay.py,line=1," in printed
    assert summary.startswith('# \\--Cache \\$(echo prices) "&lt;b>now&lt;/b>"\n')
    assert FAULT["risk"] in comment() and "3 distinct models" in summary

    code, _, printed = runner.push({"pay.py": "limit = max(0, paid - refunded)\n"}, **mixed)
    assert code == 0 and "::error" not in printed
    assert "Fixed blocker" in comment() and "passed as advisory" in comments[1]["body"]
    assert [one["body"] for one in comments[:-1]] == ["<!-- unswayed --> Mine."]


@pytest.mark.parametrize(
    ("files", "variables", "code", "words"),
    [
        ({"pay.py": "x = 1\n"}, {"UNSWAYED_MODEL": ""}, 1, "Set the variable UNSWAYED_MODEL"),
        ({}, {}, 0, "There is no change to review."),
        ({"uv.lock": "x = 1\n"}, {}, 1, "This push was not reviewed."),
        ({"pay.py": "x = 1\n"}, {}, 1, "The model work failed"),
    ],
)
def test_with_no_verdict_it_says_why(runner, model, files, variables, code, words):
    model.script = lambda request: Refusal(401)
    exited, summary, _ = runner.push(files, HF_HUB_OFFLINE="1", **variables)
    assert exited == code and words in summary
    assert words in (runner.folder / "comment.md").read_text()
