"""A provider of OpenID Connect on loopback, whose tokens a test can spoil."""

import base64
import hashlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey


class Provider:
    """It signs in whoever `claims` says, at once."""

    def __init__(self):
        self.claims, self.is_down = {}, False
        self.key = self.signer = RSAKey.generate_key(2048, {"kid": "one"})
        provider = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                sent = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
                status, answer = provider._answer(url.path, dict(parse_qsl(url.query or sent)))
                self.send_response(status)
                self.send_header(
                    *("Location", answer) if status == 302 else ("Content-Type", "application/json")
                )
                self.end_headers()
                self.wfile.write(json.dumps(answer).encode())

            do_POST = do_GET

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, path, sent):
        if path == "/authorize":
            self._asked = sent
            return 302, f"{sent['redirect_uri']}?{urlencode({'code': 'c', 'state': sent['state']})}"
        if self.is_down:
            return 503, {}
        if path == "/token":
            digest = hashlib.sha256(sent["code_verifier"].encode()).digest()
            if (
                base64.urlsafe_b64encode(digest).decode().rstrip("=")
                != self._asked["code_challenge"]
            ):
                return 400, {"error": "invalid_grant"}
            return 200, {"access_token": "a", "token_type": "Bearer", "id_token": self._id_token()}
        if path == "/keys":
            return 200, {"keys": [self.key.as_dict(private=False)]}
        paths = {
            "authorization_endpoint": "authorize",
            "token_endpoint": "token",
            "jwks_uri": "keys",
        }
        about = {"issuer": self.url, "id_token_signing_alg_values_supported": ["RS256"]}
        return 200, about | {name: f"{self.url}/{path}" for name, path in paths.items()}

    def _id_token(self):
        now, asked = int(time.time()), self._asked
        usual = {"iss": self.url, "aud": asked["client_id"], "nonce": asked["nonce"]}
        usual |= {"iat": now, "exp": now + 300, "email_verified": True}
        return jwt.encode({"alg": "RS256", "kid": "one"}, usual | self.claims, self.signer)
