import asyncio
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import gguf
import httpx2
import pytest

from unswayed.errors import Invalid, Unavailable
from unswayed.models.embedded import process, weights
from unswayed.models.embedded.pool import Embedded

pytestmark = pytest.mark.anyio


def lines(topic, count):
    return "".join(f"Point {n} on {topic} is open.\n" for n in range(count))


@pytest.fixture
async def embedded():
    pool = Embedded()
    yield pool
    await pool.aclose()


@pytest.fixture
def children(monkeypatch):
    started, start = [], subprocess.Popen

    def watched(*command, **options):
        started.append(start(*command, **options))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", watched)
    return started


async def send(turn, shared, task="Go.", *, key=None, max_tokens=1):
    messages = [{"role": "system", "content": shared}, {"role": "user", "content": task}]
    body = {"messages": messages, "max_tokens": max_tokens, "temperature": 0, **turn.extra_body}
    headers = {"Authorization": f"Bearer {key or turn.key}"}
    async with httpx2.AsyncClient(timeout=120, trust_env=False, verify=False) as http:
        return await http.post(f"{turn.url}/chat/completions", json=body, headers=headers)


async def tokens_read(embedded, name, shared, task="Go.", together=None):
    async with embedded.turn(name, shared) as turn:
        if together:
            await asyncio.wait_for(together.wait(), 120)
        return turn.read_ahead + (await send(turn, shared, task)).json()["timings"]["prompt_n"]


def is_listening(url):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(url).port)) == 0


async def test_a_converted_model_answers_only_with_its_key_and_stops(
    embedded, tiny, children, capfd
):
    async with embedded.turn(tiny, "Be brief.") as turn:
        reply = await send(turn, "Be brief.", "What is the capital of France?", max_tokens=12)
        assert "Paris" in reply.json()["choices"][0]["message"]["content"]
        assert (await send(turn, "Be brief.", key="wrong")).status_code == 401
    assert turn.url.startswith("http://127.0.0.1:")
    assert turn.key not in str(children[0].args)
    assert await embedded.window(tiny) == turn.window == 8192
    await embedded.aclose()
    assert not is_listening(turn.url)
    assert capfd.readouterr() == ("", "")


async def test_seats_read_a_shared_text_once_and_run_at_once(embedded, tiny):
    shared, together = lines("the plan", 25), asyncio.Barrier(3)
    reads = [tokens_read(embedded, tiny, shared, f"Seat {n}.", together) for n in range(3)]
    *later, first = sorted(await asyncio.gather(*reads))
    assert max(later) < first / 5


async def test_more_seats_than_slots_still_read_once(embedded, tiny):
    reads = [tokens_read(embedded, tiny, lines("the plan", 25), f"Seat {n}.") for n in range(10)]
    *later, first = sorted(await asyncio.gather(*reads))
    assert max(later) < first / 5


async def test_interleaved_transcripts_read_only_what_is_new(embedded, tiny):
    opening = lines("the plan", 20)
    whole = await tokens_read(embedded, tiny, opening)
    places = ("the channel", "room one", "room two")
    for place in places:
        assert await tokens_read(embedded, tiny, opening + lines(place, 8)) < whole * 0.6
    for place in places:
        assert await tokens_read(embedded, tiny, opening + lines(place, 9)) < whole * 0.15


async def test_a_cancelled_reader_leaves_the_text_to_be_read_once(embedded, tiny):
    await embedded.window(tiny)
    shared = lines("the plan", 60)
    cancelled = asyncio.create_task(tokens_read(embedded, tiny, shared))
    await asyncio.sleep(0.1)
    cancelled.cancel()
    reads = await asyncio.gather(*(tokens_read(embedded, tiny, shared) for _ in range(3)))
    assert sorted(reads)[1] < 20


async def test_a_text_past_the_window_is_refused_unread(embedded, tiny):
    shared = lines("the plan", 1200)
    async with embedded.turn(tiny, shared) as turn:
        assert (turn.read_ahead, (await send(turn, shared)).status_code) == (0, 400)


async def test_a_crashed_child_is_restarted_at_the_next_turn(embedded, tiny, children):
    await embedded.window(tiny)
    children[0].kill()
    children[0].wait()
    assert await tokens_read(embedded, tiny, "Be brief.") > 0
    assert len(children) == 2


PARENT = """
import asyncio, signal, sys
from unswayed.models.embedded.pool import Embedded

async def main():
    signal.signal(signal.SIGINT, lambda *_: None)
    async with Embedded().turn(sys.argv[1], "") as turn:
        print(turn.url, flush=True)
        await asyncio.sleep(200)

asyncio.run(main())
"""


def test_the_child_outlasts_ctrl_c_but_not_a_killed_parent(tiny, tmp_path):
    with subprocess.Popen(
        [sys.executable, "-c", PARENT, tiny],
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
        env=os.environ | {"TMPDIR": str(tmp_path)},
    ) as parent:
        try:
            url = parent.stdout.readline().strip()
            os.killpg(parent.pid, signal.SIGINT)
            time.sleep(0.5)
            assert is_listening(url)
            assert list(tmp_path.glob("unswayed-*"))
        finally:
            parent.kill()
    while is_listening(url):  # The suite's timeout fails a child that lives on.
        time.sleep(0.05)
    assert not list(tmp_path.glob("unswayed-*"))


async def test_seats_share_one_failed_download_and_a_retry_tries_again(embedded, monkeypatch):
    tries = []

    def fetch(name, **_):
        tries.append(name)
        raise Unavailable("No network.")

    monkeypatch.setattr(weights, "fetch", fetch)
    for attempt in (1, 2):
        seats = [tokens_read(embedded, "some/model", "") for _ in range(3)]
        failures = await asyncio.gather(*seats, return_exceptions=True)
        assert ([str(failure) for failure in failures], len(tries)) == (
            ["No network."] * 3,
            attempt,
        )


async def test_a_file_that_is_no_model_is_named(embedded, tmp_path):
    (tmp_path / "page.gguf").write_text("<html>Not found</html>")
    with pytest.raises(Invalid, match=r"page\.gguf is damaged, or is not a GGUF model"):
        await embedded.window(str(tmp_path / "page.gguf"))


async def test_an_unknown_architecture_is_named(embedded, tmp_path):
    writer = gguf.GGUFWriter(tmp_path / "new.gguf", "novel")
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.close()
    with pytest.raises(Invalid, match="the architecture novel"):
        await embedded.window(str(tmp_path / "new.gguf"))


def test_a_missing_libgomp_comes_with_its_remedy():
    log = "ImportError: libgomp.so.1: cannot open shared object file: No such file or directory"
    assert "apt install libgomp1" in process.failure(Path("m.gguf"), 1, log).detail
