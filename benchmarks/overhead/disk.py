"""What a council of twelve on one long text adds to a data folder."""

import os
import tempfile
from pathlib import Path
from unittest.mock import patch

from benchmarks.filler import prose
from tests.councils.scripts import council
from tests.servers import environment
from tests.standins.openai import OpenAIStandIn
from unswayed.client import Client

MEMBERS = [{"name": f"Member {n}", "brief": "You weigh the risks."} for n in range(12)]


def megabytes(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


def rows(given):
    text = prose(1_000_000)
    with tempfile.TemporaryDirectory() as folder, OpenAIStandIn(council) as model:
        home, file = Path(folder, "home"), Path(folder, "notes.txt")
        file.write_text(text)
        with patch.dict(os.environ, environment(home, model), clear=True):
            with Client() as client:
                client.me()
            before = megabytes(home)
            with Client() as client:
                files = [client.upload(file).id]
                asked = client.start_council("What is the risk?", personas=MEMBERS, files=files)
                assert client.wait(asked.id).status == "finished"
        assert sum(text in request.text for request in model.requests) >= len(MEMBERS)
        yield "Disk for a council of twelve", megabytes(home) - before, "Its text", 1, "MB"
