"""A change's commit messages, as the start of the text under review."""

from dataclasses import dataclass

from unswayed.repos.git import Repository
from unswayed.repos.ranges import Range
from unswayed.text import diffs
from unswayed.text.titles import shortened

MAX_COMMITS, MAX_CHARACTERS = 100, 20_000


@dataclass(frozen=True)
class Commit:
    id: str
    is_merge: bool
    lines: list[str]


def of(repository: Repository, range: Range) -> tuple[str | None, str]:
    """A title, if a commit has a subject, and the messages, the oldest first."""
    if not range.commits:
        return None, ""
    options = ("--topo-order", f"--max-count={MAX_COMMITS}", "--reverse", "--format=%H %P%n%B")
    commits = []
    for entry in repository.ask("log", "-z", *options, *range.commits).split("\0")[:-1]:
        ids, _, message = entry.partition("\n")
        commits.append(Commit(ids[:12], len(ids.split()) > 2, message.strip().splitlines()))
    count = int(repository.ask("rev-list", "--count", *range.commits))
    text = "".join(_indented(commit, MAX_CHARACTERS // len(commits)) for commit in commits)
    if count > len(commits):
        text = f"({count - len(commits):,} earlier commits are not listed.)\n\n{text}"
    return _title(commits, count), text


def _title(commits: list[Commit], count: int) -> str | None:
    worded = sorted((commit for commit in commits if commit.lines), key=lambda one: one.is_merge)
    if not worded:
        return None
    more = f" (and {count - 1:,} more commit{'s' * (count > 2)})" if count > 1 else ""
    return shortened(diffs.readable(worded[0].lines[0])) + more


def _indented(commit: Commit, most: int) -> str:
    """As in `git log`, so that no line can pass for one of the diff.

    The author is left out: a seat should judge the change, and not who made it.
    """
    message = "\n".join(f"    {line}".rstrip() for line in commit.lines)
    if len(message) > most:
        message = f"{message[:most]}\n    (The rest of this message is left out.)"
    return f"commit {commit.id}\n\n{message}\n\n"
