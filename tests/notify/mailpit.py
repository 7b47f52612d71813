"""A real mail server, which shows what it was sent."""

from contextlib import contextmanager

import httpx2

from tests.programs import free_port, listening, program
from tests.servers import eventually


class Mailpit:
    def __init__(self):
        self._program, self._smtp, self._web = program("mailpit"), free_port(), free_port()
        self.variables = {
            "UNSWAYED_SMTP_URL": f"smtp://127.0.0.1:{self._smtp}",
            "UNSWAYED_MAIL_FROM": "Unswayed <unswayed@example.com>",
        }

    @contextmanager
    def running(self):
        ports = ["--smtp", f"127.0.0.1:{self._smtp}", "--listen", f"127.0.0.1:{self._web}"]
        quietly = ["--quiet", "--disable-version-check", "--smtp-disable-rdns"]
        with listening([self._program, *ports, *quietly], self._web):
            yield self

    def get(self, path):
        return httpx2.get(f"http://127.0.0.1:{self._web}/api/v1/{path}", verify=False).json()

    def sent_to(self, address):
        """The oldest first."""
        listed = self.get("messages?limit=1000")["messages"][::-1]
        return [
            self.get(f"message/{one['ID']}") for one in listed if one["To"][0]["Address"] == address
        ]

    def wait_for(self, address, subject):
        return eventually(
            lambda: [one for one in self.sent_to(address) if subject in one["Subject"]]
        )[0]
