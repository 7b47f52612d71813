"""A model that plays every part in a council."""

import re
import zlib

SYNTHESIS = "Use the queue in PostgreSQL until it passes a thousand jobs a second."
DISSENT = "Nobody asked who is on call for it."


def stage(request):
    if "order" in request.fields:
        return "ranking"
    return "synthesis" if "<strategy>" in request.user else "answer"


def answers_in(request):
    """The text under each label, as this ranker or chair reads them."""
    return dict(re.findall(r'<answer label="(.*?)">\n(.*?)\n</answer>', request.user, re.DOTALL))


def answer(request):
    return f"My view is number {zlib.crc32(request.user.encode()):010d}."


def ranking(request, dissent=None):
    """All rankers agree: the answer that comes first in the alphabet is the best."""
    answers = answers_in(request)
    order = sorted(answers, key=answers.get)
    reasons = f"{order[0]} is the clearest."
    return {"reasons": reasons, "order": order, "has_dissent": bool(dissent), "dissent": dissent}


def pointed_ranking(request):
    return ranking(request, f"{DISSENT} {min(answers_in(request))} is wrong.")


def council(request):
    return playing()(request)


def playing(answer=answer, ranking=ranking, synthesis=lambda request: SYNTHESIS):
    """`council`, with another function for some stage."""
    parts = {"answer": answer, "ranking": ranking, "synthesis": synthesis}
    return lambda request: parts[stage(request)](request)


def asked(model, wanted):
    return [request for request in model.requests if stage(request) == wanted]


def ask(client, question="Which queue should we use?", **options):
    return settled(client, client.start_council(question, **options))


def settled(client, council):
    client.wait(council.id)
    return client.get_council(council.id)
