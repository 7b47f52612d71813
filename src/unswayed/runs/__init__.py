"""The model work on one proposal, debate or council: saved calls, caps and budgets."""
