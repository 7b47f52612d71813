"""What the costliest requests take from a real server that may use 2 GB. It needs Linux."""

import json
import resource
import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from itertools import count
from pathlib import Path

import httpx2

from benchmarks.filler import prose
from benchmarks.serving import cpu_seconds, timed
from tests.proposals.teams import Team
from tests.servers import Server, environment

CAP = 2 << 30
JSON = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
numbers = count()


def posting(member, path, body):
    content = json.dumps(body, separators=(",", ":"))
    return [partial(member.post, path, content=content, headers=JSON)]


def last_two_votes(org):
    team = Team(org)
    team.voters += [org.add(name, "external") for name in ("PM D", "PM E")]
    team.propose(5)
    for voter in team.voters:
        voter.timeout = 600
    votes = []
    for number, vote in enumerate(["approve", "reject"] * 2 + ["approve"]):
        concerns = [prose(2000) for _ in range(20)]
        votes.append(partial(team.send, number, vote, reasoning=prose(2000), concerns=concerns))
    for vote in votes[:3]:
        vote().raise_for_status()
    return votes[3:]


def cases(org):
    server, viewer = org.server, org.add("Viewer", role="viewer")
    wrong, keys = [1] * 900_000, dict.fromkeys(map(str, range(180_000)), 1)
    tool = {"name": "debate", "arguments": {"topic": "T", "models": wrong}}
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": tool}
    chat = {"model": "council", "messages": wrong}
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    yield "900,000 wrong `models`", posting(viewer, "/api/debates", {"topic": "T", "models": wrong})
    yield "The same over MCP", posting(viewer, "/mcp", call)
    yield "900,000 wrong `messages` to `/v1`", posting(viewer, "/v1/chat/completions", chat)
    yield "180,000 unknown fields", posting(viewer, "/api/debates", keys)
    forms = {"450,000 fields": "a=1&" * 450_000, "600,000 escapes": "a=" + "%41" * 600_000}
    for name, content in forms.items():
        yield f"A form of {name}", [partial(viewer.post, "/login", content=content, headers=form)]
    yield "The last two of five longest votes", last_two_votes(org)
    limit = partial(resource.prlimit, server.process.pid, resource.RLIMIT_FSIZE)
    upload = partial(server.root.post, "/api/files", files={"file": ("a.txt", b"a" * 9_000_000)})
    limit((100_000, resource.RLIM_INFINITY))
    yield "A 9 MB upload to a full disk", [upload]


def measure(org, requests):
    """Each second, `/healthz` is asked and the organisation writes. That counts towards the CPU."""
    server, pid, health, writes = org.server, org.server.process.pid, [], []
    add_project = partial(org.admin.post, "/api/projects")
    Path(f"/proc/{pid}/clear_refs").write_text("5")  # Resets the peak.
    with httpx2.Client(base_url=server.url, timeout=60) as probe, ThreadPoolExecutor() as threads:
        before = cpu_seconds(pid)
        sent = [threads.submit(request) for request in requests]
        while not health or wait(sent, timeout=1).not_done:
            health.append(timed(lambda: probe.get("/healthz")))
            writes.append(timed(lambda: add_project(json={"name": f"P{next(numbers)}"})))
        cpu = cpu_seconds(pid) - before
    peak = int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) >> 10
    assert not any('"unchecked":["' in one.result().text for one in sent), "No text model."
    statuses = ", ".join(str(one.result().status_code) for one in sent)
    return f"{statuses} | {cpu:.2f} s | {peak} MB | {max(health):.2f} s | {max(writes):.2f} s"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Server(environment(folder)) as server:
        resource.prlimit(server.process.pid, resource.RLIMIT_AS, (CAP, CAP))
        org = server.org()
        print("| Request | Status | CPU | Peak memory | Slowest `/healthz` | Slowest write |")
        print("| --- " * 6 + "|")
        for name, requests in cases(org):
            print(f"| {name} | {measure(org, requests)} |", flush=True)
