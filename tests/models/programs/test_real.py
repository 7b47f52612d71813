"""Runs `real_programs.py` in a network namespace that has only loopback."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.models.programs import installed
from unswayed.text import embeddings


def test_the_real_programs_with_no_network(tmp_path):
    if not installed.folder():
        pytest.skip(f"Set {installed.VARIABLE} to fresh installs, as `.ci/run` does.")
    embeddings.download()
    offline = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"']
    tests = [sys.executable, "-m", "pytest", "-q", "-x", f"--basetemp={tmp_path / 'inside'}"]
    tests.append(Path(__file__).with_name("real_programs.py"))
    path = f"{os.environ['PATH']}:/usr/sbin:/sbin"
    done = subprocess.run([*offline, "sh", *tests], env=os.environ | {"PATH": path}, check=False)
    assert done.returncode == 0
