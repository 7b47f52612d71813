"""A webhook's receiving end, on loopback."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Received:
    path: str
    headers: dict
    body: bytes
    status: int

    @property
    def json(self):
        return json.loads(self.body)


class Hook:
    """Set `answer` to a status, or to a status, headers and a body."""

    def __init__(self):
        self.requests, self.answer = [], 204
        hook = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                answer = hook.answer
                status, headers, body = (answer, {}, b"") if isinstance(answer, int) else answer
                sent = self.rfile.read(int(self.headers["content-length"]))
                hook.requests.append(Received(self.path, dict(self.headers), sent, status))
                self.send_response(status)
                for name, value in (headers | {"Content-Length": len(body)}).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/hook/URLSECRET"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
