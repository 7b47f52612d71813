"""What a council of twelve on one long text adds to a data folder."""

import os
import random
import re
import tempfile
from pathlib import Path
from unittest.mock import patch

from tests.councils.scripts import council
from tests.servers import environment
from tests.standins.openai import OpenAIStandIn
from unswayed.client import Client

WORDS = re.findall(r"[a-z]+", (Path(__file__).parents[2] / "docs/proposals.md").read_text())
MEMBERS = [{"name": f"Member {n}", "brief": "You weigh the risks."} for n in range(12)]


def megabytes(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


def rows(given):
    text = " ".join(random.Random(0).choices(WORDS, k=300_000))[:1_000_000]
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
