"""The tracked files of a revision, read as git stores them.

`git archive` would obey `export-ignore` and `export-subst`, and run filters.
"""

import re

from unswayed.errors import Invalid
from unswayed.repos.git import Repository, contents
from unswayed.snapshots import archive

_CONTROL = re.compile("[\x00-\x1f]")


def take(repository: Repository, revision: str, ignore: list[str]) -> archive.Archive:
    """A link, a submodule or an ignored file has only its name in it."""
    listing = repository.run("ls-tree", "-r", "-z", revision).split(b"\0")[:-1]
    entries = [entry.partition(b"\t") for entry in listing]
    ignored = repository.matching(ignore, (path for _, _, path in entries))
    if len(entries) > archive.MAX_FILES:
        entries = [entry for entry in entries if entry[2] not in ignored]
    if len(entries) > archive.MAX_FILES:
        raise archive.too_large(f"{archive.MAX_FILES:,} files")
    blobs = {
        name: header.rpartition(b" ")[2] if header[:3] == b"100" and path not in ignored else None
        for header, _, path in entries
        if archive.is_safe(name := name_of(path))
    }
    asked = b"\n".join(filter(None, blobs.values()))
    with repository.stream("cat-file", "--batch", "--buffer", input=asked) as output:
        read = contents(output, archive.MAX_FILE)
        return archive.pack((name, blob and next(read, None)) for name, blob in blobs.items())


def must_track_folder(repository: Repository, revision: str) -> None:
    """A folder that merely lies in a repository, as in a home folder's, must not send that."""
    if repository.prefix and not repository.run("ls-tree", revision, f"./{repository.prefix}"):
        raise Invalid(
            f"{repository.folder} holds no committed file of the git repository around it. "
            "Commit it, or name the repository's root.",
            field="repo",
        )


def name_of(path: bytes) -> str:
    """As a diff names it, once that is readable."""
    name = path.decode(errors="backslashreplace")
    return _CONTROL.sub(lambda control: ascii(control[0])[1:-1], name)
