"""Sentences about a council that every door shows alike."""

from unswayed.councils.resources import Council
from unswayed.text.showing import count


def who_answered(council: Council) -> str:
    answered = sum(bool(answer.content) for answer in council.answers)
    models = count(council.distinct_models, "distinct model")
    return f"{answered} of {count(len(council.members), 'member')} answered, on {models}."
