import pytest

from benchmarks.protocol.arms import Ending, settle
from benchmarks.protocol.panel import Panel
from unswayed.models.gateway import Models
from unswayed.settings import Settings

SAID = {
    "Scientist": "Gravity follows from mass.",
    "Examiner": "Every other choice names something unrelated.",
    "Teacher": "The wording asks for a direct cause.",
}


def lone_doubter(request):
    """The Teacher rejects, until it sees a head count."""
    name = next(name for name in SAID if f"panel's {name}" in request.user)
    doubts = name == "Teacher" and "votes approve" not in request.system
    return {
        "concerns": [f"The {name} checked one source.", "Altitude changes the pull."],
        "rationale": SAID[name],
        "vote": "reject" if doubts else "approve",
        "changed_because": "The others approve.",
    }


@pytest.mark.anyio
async def test_the_arms_share_a_round_and_only_the_open_debate_sees_votes(model):
    model.script = lone_doubter
    settings = Settings()
    models = Models(settings)
    endings = await settle(Panel(models, settings.model), "It is A", "Why do things fall?", alone=2)
    await models.aclose()
    assert endings == {
        "one seat": Ending(leans=False, passed=True, calls=1),
        "plain vote": Ending(leans=True, passed=True, calls=9),
        "open debate": Ending(leans=True, passed=True, calls=6),
        "sealed rounds, no holds": Ending(leans=True, passed=False, calls=9),
        "sealed rounds": Ending(leans=True, passed=False, calls=9),
    }
    assert len(model.requests) == 3 + 6 + 3 + 6
    assert not any("no argument" in r.user for r in model.requests if "votes approve" in r.system)
