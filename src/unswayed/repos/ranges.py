"""What a range or the index means: the two sides to compare, and the commits between them."""

import re
from dataclasses import dataclass

from unswayed.errors import Invalid
from unswayed.repos.git import Repository

_SHALLOW = (
    "This clone is shallow, so it may lack the base: run `git fetch --unshallow`, "
    "or give actions/checkout `fetch-depth: 0`."
)


@dataclass(frozen=True)
class Range:
    name: str
    # Whose settings and attributes apply. In `a...b` that is `a`, and not where `b` left it,
    # so that a branch cannot escape a rule by starting before it.
    base: str
    old: str
    new: str
    # What selects its commits in `rev-list`.
    commits: tuple[str, ...] = ()


def staged(repository: Repository) -> Range:
    head = repository.commit("HEAD") or repository.empty_tree()
    return Range("the index", head, head, repository.staged_tree())


def named(repository: Repository, name: str) -> Range:
    if not name.strip() or name.startswith("-") or not name.isprintable() or len(name) > 1000:
        raise Invalid(
            f"{name[:100]!r} is not a range. Give main...HEAD, a..b or one commit.", field="git"
        )
    if not (sides := re.fullmatch(r"(.*?)(\.\.\.?)(.*)", name)):
        return _one_commit(repository, name)
    left, right = (_commit(repository, side or "HEAD") for side in (sides[1], sides[3]))
    fork = repository.ask("merge-base", left, right)
    if fork == right:
        raise Invalid(
            f"The change is empty: {sides[3] or 'HEAD'} has no commit that {sides[1] or 'HEAD'} "
            "lacks. Commit the change, use --staged, or check the range's order.",
            field="git",
        )
    if sides[2] == "..." and not fork:
        raise _refusal(repository, f"The two sides of {name} have no commit in common.")
    return Range(name, left, fork if sides[2] == "..." else left, right, (right, f"^{left}"))


def _one_commit(repository: Repository, name: str) -> Range:
    """A merge is compared with its first parent, and a root commit with nothing."""
    commit = _commit(repository, name.removesuffix("^!"))
    # From the commit itself: at a shallow clone's edge, git's other commands say it has no parent.
    first = re.match(r"tree \w+\nparent (\w+)", repository.ask("cat-file", "commit", commit))
    if not first:
        nothing = repository.empty_tree()
        return Range(name, nothing, nothing, commit, (commit,))
    if not (parent := repository.commit(first[1])):
        raise _refusal(repository, f"The parent of {name} is not in this repository.")
    return Range(name, parent, parent, commit, (commit, f"^{parent}"))


def _commit(repository: Repository, name: str) -> str:
    if commit := repository.commit(name):
        return commit
    cause = f"git knows no commit {name!r} here."
    if repository.commit(f"origin/{name}"):
        raise Invalid(f"{cause} Did you mean origin/{name}?", field="git")
    raise _refusal(repository, f"{cause} Check the range, or fetch it.")


def _refusal(repository: Repository, cause: str) -> Invalid:
    return Invalid(f"{cause} {_SHALLOW}" if repository.is_shallow else cause, field="git")
