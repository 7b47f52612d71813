"""Loaded by the fuzzer, which cannot guess a pack, a model or a file that exists."""

from collections import Counter

import schemathesis

REFERENCES = {"pack", "personas", "models", "chair", "strategy", "files", "follows", "max_cost"}
REFERENCES |= {"cast", "own_files", "snapshot", "project"}
sent = Counter()


schemathesis.serializer.alias("application/zstd", "application/octet-stream")


@schemathesis.hook
def before_call(context, case, kwargs):
    """Every other council and debate takes the default panel and no cap, so that it can start."""
    if case.query and isinstance(case.query.get("wait"), int | float):
        case.query["wait"] = min(case.query["wait"], 1)
    if case.path in ("/api/councils", "/api/debates") and isinstance(case.body, dict):
        sent[case.path] += 1
        if sent[case.path] % 2:
            case.body = {name: v for name, v in case.body.items() if name not in REFERENCES}
