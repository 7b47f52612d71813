"""The comments of one pull request, as GitHub's REST API documents them."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

BOT = "github-actions[bot]"


@contextmanager
def pull_request(repository, number, comments):
    """The API's URL. Requests change `comments`, in which an id is its place in the list."""
    issues = f"/repos/{repository}/issues"

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer(f"{issues}/{number}/comments", comments)

        def do_POST(self):
            comments.append({"id": len(comments), "user": {"login": BOT}} | self.body())
            self.answer(f"{issues}/{number}/comments", comments[-1])

        def do_PATCH(self):
            id = int(self.path.rpartition("/")[2])
            comments[id] |= self.body()
            self.answer(f"{issues}/comments/{id}", comments[id])

        def body(self):
            return json.loads(self.rfile.read(int(self.headers["Content-Length"])))

        def answer(self, path, sent):
            self.send_response(200 if self.path.partition("?")[0] == path else 404)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(sent).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
