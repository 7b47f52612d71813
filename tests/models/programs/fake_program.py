"""Run as `claude`, `codex` or `gemini`: it notes what it was given, and prints as they do."""

import json
import os
import sys
import time
from pathlib import Path

here, name = os.path.split(sys.argv[0])
arguments = sys.argv[1:]


def read(path):
    return Path(path).read_text()


def after(option):
    return arguments[arguments.index(option) + 1] if option in arguments else None


def note(**seen):
    with Path(here, "starts").open("a") as file:
        file.write(json.dumps({"name": name, "arguments": arguments} | seen) + "\n")


def given():
    """The prompt and the schema, each from where this program takes it."""
    if name == "claude":
        return read(after("--system-prompt-file")), after("--json-schema")
    if name == "gemini":
        return read(os.environ["GEMINI_SYSTEM_MD"]), sys.stdin.read().partition("schema:\n")[2]
    [path] = [one.partition("=")[2] for one in arguments if one.startswith("model_instructions")]
    return read(json.loads(path)), after("--output-schema") and read(after("--output-schema"))


def answer(schema):
    fields = json.loads(schema)["properties"] if schema else {}
    if "order" in fields:
        order = fields["order"]["items"]["enum"]
        return json.dumps({"reasons": "It is clear.", "order": order, "has_dissent": False})
    concerns = ["Section 2 has no rollback plan.", "Nobody owns the pager for it."]
    ballot = {"vote": "reject", "rationale": f"It fails, says {name}.", "concerns": concerns}
    return json.dumps(ballot) if fields else "Use the queue in PostgreSQL."


def printed(text):
    if name == "claude":
        usage = {"input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": 5}
        return [{"result": text, "usage": usage, "total_cost_usd": 0.25}]
    if name == "gemini":
        tokens = {"prompt": 100, "cached": 40, "candidates": 3, "thoughts": 2}
        return [{"response": text, "stats": {"models": {"pro": {"tokens": tokens}}}}]
    usage = {"input_tokens": 100, "cached_input_tokens": 40, "output_tokens": 5}
    said = [{"type": "agent_message", "text": one} for one in ("Let me look.", text)]
    items = [{"type": "item.completed", "item": item} for item in said]
    return [*items, {"type": "turn.completed", "usage": usage}]


plan = json.loads(read(f"{here}/{name}.json"))
if arguments == ["--version"]:
    print(plan.get("version", "99.0.0"))
    sys.exit()
if arguments[0] == "sandbox":
    sys.exit(plan.get("sandbox_code", 0))
prompt, schema = given()
files = {
    os.path.relpath(path := f"{folder}/{file}"): [read(path), os.lstat(path).st_mode]
    for folder, _, names in os.walk(".")
    for file in names
}
child = os.spawnlp(os.P_NOWAIT, "sleep", "sleep", "600") if plan.get("leaves_child") else None
pids = [os.getpid(), child]
note(prompt=prompt, files=files, folder=str(Path.cwd()), variables=dict(os.environ), pids=pids)
time.sleep(plan.get("seconds", 0))
print(plan.get("stdout", "\n".join(map(json.dumps, printed(answer(schema))))))
print(plan.get("stderr", ""), file=sys.stderr)
sys.exit(plan.get("code", 0))
