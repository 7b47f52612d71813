"""Files that a tool wrote, known by their names. A reviewer does not read them."""

from pathlib import PurePosixPath

_LOCK_FILES = {
    *("package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "packages.lock.json"),
    *("go.sum", "go.work.sum", "Package.resolved", ".terraform.lock.hcl", "pylock.toml"),
    *("conda-lock.yml", "bun.lockb"),
}


def reason_to_skip(path: str) -> str | None:
    file = PurePosixPath(path)
    is_lock = file.name in _LOCK_FILES or file.suffix in (".lock", ".lockfile")
    return "lock file" if is_lock else None
