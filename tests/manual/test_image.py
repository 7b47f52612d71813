import json
import re
import socket
import subprocess
import sys

from tests.manual.pages import ROOT


def test_health_check_of_the_image_tells_a_server_from_none(server):
    check = re.search(r"HEALTHCHECK.*\s+CMD (.*)", (ROOT / "Dockerfile").read_text())[1]

    def exit_code(port):
        arguments = json.loads(check.replace("8000", str(port)))[1:]
        return subprocess.run([sys.executable, *arguments], capture_output=True).returncode

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert exit_code(deaf.getsockname()[1]) == 1
    assert exit_code(server.url.rpartition(":")[2]) == 0
