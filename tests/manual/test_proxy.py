"""The manual's set-up for a proxy, on nginx."""

import re
import socket
import time

import httpx2
import pytest

from tests.manual.nginx import MANUAL, nginx
from tests.programs import free_port
from tests.servers import Server, environment

# As in a container, the proxy's address is not 127.0.0.1.
PROXY = "127.0.0.9"


@pytest.fixture(scope="module")
def proxied(shared_model, tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("proxied"), free_port()
    [variable] = set(re.findall(r"--env (\w+)=172\.", MANUAL))
    with (
        Server(environment(folder / "home", shared_model, **{variable: PROXY})) as server,
        nginx(0, server, port, folder, f"proxy_bind {PROXY};"),
    ):
        yield server, f"http://127.0.0.1:{port}"


def test_each_client_has_its_own_count_of_failed_sign_ins(proxied):
    def guess(address, key):
        headers = {"Authorization": f"Bearer {key}", "X-Forwarded-For": f"192.0.2.{key}"}
        with httpx2.Client(transport=httpx2.HTTPTransport(local_address=address)) as client:
            return client.get(f"{proxied[1]}/api/me", headers=headers).status_code

    assert [guess("127.0.0.2", key) for key in range(11)][-2:] == [401, 429]
    assert guess("127.0.0.3", 12) == 401


def test_uploads_and_streams_pass(proxied):
    server, url = proxied
    with httpx2.Client(base_url=url, headers=server.root.headers) as client:
        large = client.post("/api/files", files={"file": ("a.txt", b"a" * 9_000_000)})
        assert large.headers["content-type"] == "application/problem+json"
        with client.sse("/api/events") as stream:
            assert next(iter(stream)).event


def test_an_idle_connection_outlasts_uvicorns_five_seconds(proxied):
    with socket.create_connection(("127.0.0.1", httpx2.URL(proxied[0].url).port)) as raw:
        for pause in (6, 0):
            raw.sendall(b"HEAD /absent HTTP/1.1\r\nHost: x\r\n\r\n")
            assert raw.recv(5000).startswith(b"HTTP/1.1 ")
            time.sleep(pause)
