"""A git repository for a test, which none of this machine's settings reach."""

import os
import subprocess

_ENV = {
    "PATH": os.environ["PATH"],
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **dict.fromkeys(["GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"], "Test Author"),
    **dict.fromkeys(["GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"], "author@example.com"),
}


class Repo:
    def __init__(self, path, *options):
        self.path = path
        path.mkdir(exist_ok=True)
        self.git("init", "--template=", "--initial-branch=main", *options)

    def git(self, *arguments, check=True):
        command = ["git", *map(str, arguments)]
        done = subprocess.run(command, cwd=self.path, env=_ENV, capture_output=True, check=check)
        return done.stdout.decode().strip()

    def write(self, files):
        """None deletes a file."""
        for name, content in files.items():
            file = self.path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                file.unlink()
            else:
                file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def commit(self, files, message="Change it"):
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--allow-empty-message", "--message", message)
