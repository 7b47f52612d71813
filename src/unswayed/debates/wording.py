"""Sentences about a debate that every door shows alike."""

from unswayed.debates.resources import Debate
from unswayed.text.showing import count


def who_spoke(debate: Debate) -> str:
    spoke = sum(bool(persona.opening) for persona in debate.personas)
    models = count(debate.distinct_models, "distinct model")
    return f"{spoke} of {len(debate.personas)} personas spoke, on {models}."
