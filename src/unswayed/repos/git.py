"""Runs git so that no configuration or attribute can start a program or hide a change.

The user's repository is asked only where things are and what a name means. All else runs in an
empty repository that borrows its objects, with no configuration but ours.
"""

import os
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import cast

from unswayed.errors import Invalid, Unavailable

_NO_FETCH = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}
_NO_CONFIG = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"}
# Git sets these for a hook, where they describe the current folder's repository.
_LOCATIONS = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
)
_CONFIG = """\
[core]
repositoryFormatVersion = 1
quotePath = false
attributesFile =
excludesFile =
[extensions]
objectFormat = {}
"""


class Repository:
    def __init__(self, folder: Path, scratch: Path) -> None:
        self.folder, self._scratch = folder, scratch
        is_current = folder.resolve() == Path.cwd()
        self._own_env = {n: v for n, v in os.environ.items() if is_current or n not in _LOCATIONS}
        self._env = {n: v for n, v in os.environ.items() if not n.startswith("GIT_")} | _NO_CONFIG
        self._env |= {"GIT_DIR": str(scratch / ".git"), "GIT_WORK_TREE": str(scratch)}

        paths = [word for name in ("objects", "index", "shallow") for word in ("--git-path", name)]
        found = self._rev_parse("--show-object-format", *paths, "--show-prefix")
        if found.returncode:
            if b"not a git repository" not in found.stderr:
                raise _failure(found.stderr)
            raise Invalid(
                f"{folder.resolve()} is not in a git repository. "
                "Run it in one, or name one with --repo.",
                field="repo",
            )
        hashing, *places, prefix = os.fsdecode(found.stdout).split("\n")[:5]
        objects, self._index, shallow = ((folder / place).resolve() for place in places)
        # Where `folder` lies below the repository's root.
        self.prefix = prefix
        self.is_shallow = shallow.exists()

        git = scratch / ".git"
        for name in ("objects/info", "refs", "info"):
            (git / name).mkdir(parents=True)
        (git / "HEAD").write_text("ref: refs/heads/none\n")
        (git / "config").write_text(_CONFIG.format(hashing))
        (git / "objects/info/alternates").write_bytes(os.fsencode(objects) + b"\n")
        if self.is_shallow:
            shutil.copyfile(shallow, git / "shallow")

    def commit(self, name: str) -> str | None:
        """The id of the commit that a name means, if there is one."""
        found = self._rev_parse("--verify", "--quiet", "--end-of-options", name)
        id = found.stdout.decode().strip()
        if found.returncode or not id.isalnum():
            return None
        return self.ask("rev-parse", "--verify", "--quiet", f"{id}^{{commit}}") or None

    def staged_tree(self) -> str:
        """The index as a tree, which is written to the empty repository only."""
        copy = self._scratch / ".git/staged"
        for shared in self._index.parent.glob("sharedindex.*"):
            shutil.copyfile(shared, copy.with_name(shared.name))
        if self._index.exists():
            shutil.copyfile(self._index, copy)
        if self.run("ls-files", "--unmerged", index=copy.name):
            raise Invalid("The index has conflicts. Resolve and stage them first.", field="staged")
        return self.run("write-tree", "--missing-ok", index=copy.name).decode().strip()

    def empty_tree(self) -> str:
        return self.ask("mktree")

    def matching(self, patterns: Iterable[str], paths: Iterable[bytes]) -> set[bytes]:
        """The paths that these patterns would ignore, as the lines of a .gitignore."""
        if not (lines := "\n".join(patterns)):
            return set()
        (self._scratch / ".git/info/exclude").write_bytes(lines.encode())
        # Without ./ a path that begins with a colon would be taken for a pattern.
        asked = b"".join(b"./%b\0" % path for path in paths)
        found = self.run(
            "check-ignore", "--no-index", "--stdin", "-z", input=asked, may_say_no=True
        )
        return {path[2:] for path in found.split(b"\0")[:-1]}

    def file(self, tree: str, path: str, most: int) -> bytes | None:
        """Up to `most` bytes of a file, or None. A link is followed only within the tree."""
        asked = f"{tree}:{path}\n".encode()
        with self.stream("cat-file", "--batch", "--follow-symlinks", input=asked) as output:
            if (content := next(contents(output, most, cut=True))) is not None:
                return content
        entry = self.run("ls-tree", tree, f"./{path}")
        if entry.startswith(b"120000"):
            raise Invalid(f"{path} is a link that leads to no file in the repository.")
        if entry.startswith(b"100"):
            raise _failure(f"unable to read {path}".encode())
        return None

    def patched(self, tree: str, patch: str) -> str:
        """The tree as the patch leaves it: the same tree if it has the patch, or cannot take it."""
        self.run("read-tree", tree, index="patched")
        apply, env = ("apply", "--cached", "--whitespace=nowarn"), self._env_for("patched")
        input = patch.replace("␍", "\r").encode(errors="backslashreplace") + b"\n"
        if _run((*apply, "--reverse", "--check"), self._scratch, env, input).returncode:
            _run(apply, self._scratch, env, input)
        return self.run("write-tree", "--missing-ok", index="patched").decode().strip()

    def ask(self, *arguments: str) -> str:
        """A short answer, which is empty if git says no."""
        return self.run(*arguments, may_say_no=True).decode(errors="backslashreplace").strip()

    def run(
        self, *arguments: str, input: bytes = b"", index: str = "index", may_say_no: bool = False
    ) -> bytes:
        done = _run(arguments, self._scratch, self._env_for(index), input)
        if done.returncode not in (0, may_say_no):
            raise _failure(done.stderr)
        return done.stdout

    @contextmanager
    def stream(self, *arguments: str, input: bytes = b"") -> Iterator[BufferedReader]:
        """For output of any size. Git is stopped if the reader leaves before the end."""
        with TemporaryFile() as stdin, TemporaryFile() as stderr:
            stdin.write(input)
            stdin.seek(0)
            with subprocess.Popen(
                ["git", *arguments],
                cwd=self._scratch,
                env=self._env,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=stderr,
                bufsize=1 << 18,
            ) as process:
                output = cast(BufferedReader, process.stdout)
                try:
                    yield output
                    if not output.peek(1) and process.wait():
                        stderr.seek(0)
                        raise _failure(stderr.read())
                finally:
                    process.kill()

    def _env_for(self, index: str) -> dict[str, str]:
        return self._env | {"GIT_INDEX_FILE": str(self._scratch / ".git" / index)}

    def _rev_parse(self, *arguments: str) -> subprocess.CompletedProcess[bytes]:
        command = ("--no-replace-objects", "-c", "core.fsmonitor=", "rev-parse", *arguments)
        return _run(command, self.folder, self._own_env | _NO_FETCH)


@contextmanager
def opened(folder: str | os.PathLike[str]) -> Iterator[Repository]:
    path = Path(os.path.expanduser(folder))  # noqa: PTH111 (Path's raises for an unknown user)
    if not os.path.isdir(path):  # noqa: PTH112 (Path's raises for some names)
        raise Invalid(f"{path} is not a folder. Name a git repository.", field="repo")
    with TemporaryDirectory(prefix="unswayed-") as scratch:
        yield Repository(path, Path(scratch))


def contents(output: BufferedReader, most: int, *, cut: bool = False) -> Iterator[bytes | None]:
    """Reads `cat-file --batch`: None for what is no file, or is past `most` and not to be cut."""
    while header := output.readline():
        fields = header.split()
        if not fields[-1].isdigit():
            yield None
            continue
        size = int(fields[-1])
        content = output.read(min(size, most))
        left = size - len(content) + 1
        while left and (dropped := output.read(min(left, 1 << 20))):
            left -= len(dropped)
        yield content if fields[-2] == b"blob" and (cut or size <= most) else None


def _run(
    arguments: Iterable[str], folder: Path, env: Mapping[str, str], input: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    try:
        command = ["git", *arguments]
        return subprocess.run(command, cwd=folder, env=env, input=input, capture_output=True)
    except FileNotFoundError:
        raise Unavailable("git is not on PATH. Install it, or give the diff as a file.") from None
    except PermissionError:
        raise Invalid(f"{folder} cannot be read: permission denied.", field="repo") from None


def _failure(stderr: bytes) -> Invalid:
    said = " ".join(stderr.decode(errors="replace").split())[:500]
    if "unable to read" in said:
        said += ". If this is a partial clone, `git diff` of the same change fetches what it lacks."
    return Invalid(f"git could not read the repository: {said}")
