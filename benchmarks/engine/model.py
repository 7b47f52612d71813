"""A Chat Completions server that answers after 200 ms. It prints its URL, and on each line of
input how many calls it has had since the last."""

import sys

from tests.standins.loopback import nodes
from tests.standins.openai import OpenAIStandIn, Request

DELAY = 0.2
PROSE = (
    "Use the queue in PostgreSQL until it passes a thousand jobs a second. It commits with the "
    "invoice, so no job is lost or sent twice, and the team already knows how to back it up."
)


def script(request: Request) -> object:
    if "order" not in request.fields:
        return PROSE
    labels = next(node["enum"] for node in nodes(request.schema) if "enum" in node)
    return {"reasons": "The first names its limit.", "order": labels, "has_dissent": False}


if __name__ == "__main__":
    with OpenAIStandIn(script, delay=DELAY) as model:
        print(model.url, flush=True)
        for _ in sys.stdin:
            print(len(model.requests), flush=True)
            model.requests.clear()
