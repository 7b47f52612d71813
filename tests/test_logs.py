import asyncio
import json
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.councils import scripts
from tests.proposals.scripts import ballot
from tests.servers import Process, Server, environment, eventually

MARKER = "zanzibar"
TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"


@pytest.fixture
def collector():
    class Collecting(BaseHTTPRequestHandler):
        def do_POST(self):
            self.server.bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Collecting) as server:
        server.bodies = []
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_logs_and_traces_say_what_ran_and_hold_no_content(model, home, collector):
    model.script = scripts.playing(synthesis=lambda request: MARKER)
    traced = {"OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{collector.server_port}"}
    with Server(environment(home, model, UNSWAYED_LOG_FORMAT="json", **traced)) as server:
        root = server.root
        root.headers["traceparent"] = f"00-{TRACE}-00f067aa0ba902b7-01"
        id = root.ok("POST", "/api/councils", question=f"Why {MARKER}?")["id"]
        root.settled(id)
        root.get(f"/api/councils?search={MARKER}")
        root.get(f"/api/councils/{MARKER}")
        root.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": MARKER, "params": MARKER})
        server.stop()

    lines = [json.loads(line) for line in server.log.splitlines() if line.startswith("{")]
    spans = [
        span
        for body in collector.bodies
        for resource in ExportTraceServiceRequest.FromString(body).resource_spans
        for scope in resource.scope_spans
        for span in scope.spans
    ]
    names = {"GET /api/councils/{id}", "POST /mcp", "advance council", "chat openai:scripted"}
    assert names <= {span.name for span in spans} & {line["message"] for line in lines}
    assert TRACE in {span.trace_id.hex() for span in spans} & {x.get("trace_id") for x in lines}
    [run] = [span for span in spans if span.name == "advance council"]
    assert sum(span.parent_span_id == run.span_id for span in spans) == len(model.requests)
    for secret in (MARKER, root.key):
        assert secret not in server.log and secret.encode() not in b"".join(collector.bodies)


def test_clients_that_leave_midway_leave_nothing_in_the_log(model, home):
    with Server(environment(home, model)) as server:
        root = server.root
        for number in range(40):
            root.ok("POST", "/api/projects", name=f"Project {number}")
        head = f"HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {root.key}\r\n"
        form = "Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 99"
        for request in [f"GET /api/events {head}\r\n", f"GET /live {head}\r\n"] * 10:
            with socket.create_connection(("127.0.0.1", root.base_url.port)) as raw:
                raw.sendall(request.encode())
                while b"data:" not in raw.recv(500):
                    pass
        with socket.create_connection(("127.0.0.1", root.base_url.port)) as raw:
            raw.sendall(f"POST /login {head}{form}\r\nExpect: 100-continue\r\n\r\n".encode())
            assert b"100 Continue" in raw.recv(500)
        server.stop()

    assert "ERROR" not in server.log


def test_a_command_that_waits_across_a_restart_says_so_once(model, home, tmp_path):
    is_back = threading.Event()

    async def script(request):
        while not is_back.is_set():
            await asyncio.sleep(0.05)
        return ballot(request, "reject")

    model.script = script
    (plan := tmp_path / "plan.md").write_text("# Plan\n\nMove billing to events.")
    with Server(environment(home, model)) as server:
        remote = environment(home, UNSWAYED_URL=server.url, UNSWAYED_KEY=server.root.key)
        command = Process(remote, "review", str(plan))
        command.start(r"Round 1")
        server.stop()
        eventually(lambda: "does not answer" in command.log or "stamina" in command.log)
        is_back.set()
        server.start()
        assert command.process.wait(60) == 3

    assert command.log.count("does not answer") == 1
    assert "stamina" not in command.log


@pytest.mark.parametrize("format", ["text", "json"])
def test_fault_is_logged_by_type_and_place_without_its_words(format):
    program = f"""
import logging, sys
from unswayed import logs, settings
logs.set_up(settings.Settings(log_format={format!r}))
try:
    int(sys.argv[1])
except ValueError:
    logging.getLogger("uvicorn.error").exception("A fault")
"""
    log = subprocess.run([sys.executable, "-c", program, MARKER], capture_output=True).stderr

    assert b"ValueError" in log and b"line 6" in log and MARKER.encode() not in log
