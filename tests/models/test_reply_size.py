from itertools import chain, repeat

import pytest

from tests.models.seats import PROMPT
from tests.standins.loopback import Raw, event
from unswayed.models.request_style import HEADROOM

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("way", ["ask", "stream"])
async def test_a_body_that_never_ends_is_stopped(any_seat, way):
    kind = "application/json" if way == "ask" else "text/event-stream"
    any_seat.server.script = lambda _: Raw(chain([b'data: {"a": "'], repeat(b"x" * 2**18)), kind)

    reply = await getattr(any_seat, way)()

    assert "far past its limit" in reply.error and not reply.ask_again


async def test_a_stream_of_words_that_never_ends_is_stopped(seat):
    choice = {"index": 0, "delta": {"content": "word " * 2000}, "finish_reason": None}
    seat.server.script = lambda _: Raw(
        repeat(event({"id": "1", "model": "m", "choices": [choice]}))
    )

    reply = await seat.stream()

    assert "far past its limit" in reply.error and reply.cost is None
    assert 0 < len("".join(seat.heard)) <= 16 * (PROMPT.max_tokens + HEADROOM)
