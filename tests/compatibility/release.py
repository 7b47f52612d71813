"""Stores data that all later releases must open: `python -m tests.compatibility.release`."""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
from importlib.metadata import version
from pathlib import Path

from tests.compatibility import midway, sample
from tests.faults.forks import Server
from tests.servers import environment
from tests.standins.hooks import Hook
from tests.standins.openai import OpenAIStandIn

RELEASES = Path(__file__).with_name("releases")


def record(folder, fill):
    with OpenAIStandIn(None) as model, Hook() as hook:
        env = environment(folder / "home", model, UNSWAYED_WEBHOOK_HOSTS="127.0.0.1")
        with Server(env) as server:
            keys = fill(server, model, hook)
    command = [sys.executable, "-m", "unswayed", "export", folder / "export.jsonl"]
    subprocess.run(command, env=env, check=True)
    known = {"keys": keys, "readings": sample.readings(env, keys)}
    (folder / "known.json").write_text(json.dumps(known))


def _ownerless(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return None if member.name.endswith((".lock", "-shm")) else member


if __name__ == "__main__":
    for name in [name for name in os.environ if name.startswith("UNSWAYED_")]:
        del os.environ[name]
    for suffix, fill in (("", sample.fill), ("-midway", midway.fill)):
        path = RELEASES / f"{version('unswayed')}{suffix}.tar.xz"
        if path.exists():
            print(f"{path} is kept as it was released.")
            continue
        with tempfile.TemporaryDirectory() as folder:
            record(Path(folder), fill)
            with tarfile.open(path, "w:xz") as packed:
                packed.add(folder, ".", filter=_ownerless)
        print(path)
