"""The findings that stand, as GitHub Actions' workflow commands: one line each."""

from unswayed.proposals import wording
from unswayed.proposals.resources import Finding, Proposal, Severity
from unswayed.text.showing import visible

_LEVELS: dict[Severity, str] = {"blocker": "error", "major": "warning", "minor": "notice"}
_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTY = _IN_MESSAGE | {":": "%3A", ",": "%2C"}


def annotations(proposal: Proposal) -> str:
    return "".join(f"{_annotation(finding)}\n" for finding in proposal.findings)


def _annotation(finding: Finding) -> str:
    marks = wording.finding_marks(finding, brief=finding.severity == "minor")
    properties = {
        "file": finding.path,
        "line": finding.path and finding.line,
        "title": f"{wording.kind(finding).capitalize()} ({', '.join(marks)})",
    }
    listed = ",".join(
        f"{name}={_escaped(str(value), _IN_PROPERTY)}"
        for name, value in properties.items()
        if value
    )
    message = finding.text + (f"\nFix: {finding.fix}" if finding.fix else "")
    return f"::{_LEVELS[finding.severity]} {listed}::{_escaped(message, _IN_MESSAGE)}"


def _escaped(text: str, escapes: dict[str, str]) -> str:
    return visible(text).translate(str.maketrans(escapes))
