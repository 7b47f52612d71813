import hashlib
import random
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from huggingface_hub import constants

from unswayed.errors import Invalid, Unavailable
from unswayed.models.embedded import weights
from unswayed.text import embeddings

NAME = "maker/model/small.gguf"
CONTENT = random.Random(0).randbytes(300_000)


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self._begin()

    def do_GET(self):
        hub, body = self.server, self._begin()
        body = body[: hub.allowance - hub.sent]
        hub.sent += len(body)
        self.wfile.write(body[::-1] if hub.damages else body)

    def _begin(self):
        content = self.server.files.get(self.path.split("/", 5)[-1], b"")
        asked = self.server.has_ranges and self.headers["Range"]
        body = content[int(asked[6:-1]) :] if asked else content
        self.send_response(404 if not content else 206 if asked else 200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()
        return body

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        hub.files, hub.sent, hub.allowance = {"small.gguf": CONTENT}, 0, 10**9
        hub.has_ranges, hub.damages = True, False
        url = f"http://127.0.0.1:{hub.server_port}"
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path / "cache")
        threading.Thread(target=hub.serve_forever, args=[0.01]).start()
        yield hub
        hub.shutdown()


def break_download(hub):
    hub.allowance = 100_000
    with pytest.raises(Unavailable, match="goes on from where it stopped"):
        weights.fetch(NAME)
    assert not weights.is_ready(NAME)
    hub.allowance = 10**9


def test_a_broken_download_resumes(hub):
    break_download(hub)
    assert weights.fetch(NAME).read_bytes() == CONTENT
    assert hub.sent == len(CONTENT)


def test_a_hub_that_cannot_resume_sends_it_all_again(hub):
    hub.has_ranges = False
    break_download(hub)
    assert weights.fetch(NAME).read_bytes() == CONTENT


def test_a_newer_file_does_not_continue_an_older_one(hub):
    break_download(hub)
    hub.files["small.gguf"] = CONTENT[::-1]
    assert weights.fetch(NAME).read_bytes() == CONTENT[::-1]


def test_a_damaged_download_is_not_kept(hub):
    hub.damages = True
    with pytest.raises(Unavailable, match="arrived damaged"):
        weights.fetch(NAME)
    hub.damages = False
    assert weights.fetch(NAME).read_bytes() == CONTENT


def test_commands_at_once_download_once(hub):
    with ThreadPoolExecutor() as threads:
        assert all(path.read_bytes() == CONTENT for path in threads.map(weights.fetch, [NAME] * 3))
    assert hub.sent == len(CONTENT)


def test_the_default_model_is_announced_and_its_published_file_preferred(hub, capsys):
    name = "HuggingFaceTB/SmolLM3-3B"
    hub.files = {"SmolLM3-3B-Q4_0.gguf": CONTENT}
    assert "1.8 GB" in weights.download_notice(name)
    assert weights.fetch(name, progress=True).read_bytes() == CONTENT
    assert (weights.is_ready(name), weights.download_notice(name)) == (True, None)
    printed = capsys.readouterr()
    assert (printed.out, "Downloading" in printed.err) == ("", True)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("maker/absent", "has no model maker/absent"),
        ("maker/model/absent.gguf", "has no model maker/model/absent.gguf"),
        ("models/absent.gguf", "no model file"),
        ("~no-such-user/m.gguf", "no model file"),
        pytest.param("m" * 300, "no model file", id="long"),
        ("../outside/model", "no model file"),
    ],
)
def test_a_model_that_does_not_exist_is_named(name, message):
    with pytest.raises(Invalid, match=message):
        weights.fetch(name)


def test_an_unsupported_architecture_is_refused_before_its_weights(hub):
    hub.files = {"config.json": b'{"model_type": "mamba"}', "model.safetensors": CONTENT}
    with pytest.raises(Invalid, match="its architecture is mamba"):
        weights.fetch("maker/model")
    assert hub.sent < 100


def test_a_full_disk_is_noticed_before_the_download(hub, monkeypatch):
    full = shutil.disk_usage(".")._replace(free=10)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    with pytest.raises(Unavailable, match="Make room"):
        weights.fetch(NAME)
    assert hub.sent == 0


def test_a_dead_hub_is_named(no_network):
    with pytest.raises(Unavailable, match=r"from http://127\.0\.0\.1.*Check the network"):
        weights.fetch(NAME)


def leave_in_the_hubs_cache(repository, files):
    folder = Path(constants.HF_HUB_CACHE) / f"models--{repository.replace('/', '--')}"
    for name, content in {f"snapshots/{'1' * 40}/{n}": c for n, c in files.items()}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    (folder / "refs").mkdir()
    (folder / "refs/main").write_text("1" * 40)


@pytest.fixture
def no_network(hub):
    hub.shutdown()
    hub.server_close()


@pytest.mark.parametrize(
    ("name", "repository", "file"),
    [
        (NAME, "maker/model", "small.gguf"),
        ("HuggingFaceTB/SmolLM3-3B", "unsloth/SmolLM3-3B-GGUF", "SmolLM3-3B-Q4_0.gguf"),
    ],
)
def test_a_file_in_the_hubs_cache_needs_no_network(no_network, name, repository, file):
    leave_in_the_hubs_cache(repository, {file: CONTENT})
    assert "download" not in weights.download_notice(name).partition(" kept in ")[0]
    assert weights.fetch(name).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("absent", "error", "cause"),
    [
        (None, Invalid, "its architecture is mamba"),
        ("b.safetensors", Unavailable, "Check the network"),
        ("chat_template.jinja", Unavailable, "Check the network"),
    ],
)
def test_weights_in_the_hubs_cache_are_read_only_if_whole(no_network, absent, error, cause):
    names = ["tokenizer.json", "tokenizer_config.json", "chat_template.jinja"]
    files = dict.fromkeys([*names, "b.safetensors"], b"{}") | {
        "config.json": b'{"model_type": "mamba"}',
        "model.safetensors.index.json": b'{"weight_map": {"x": "b.safetensors"}}',
    }
    files.pop(absent, None)
    leave_in_the_hubs_cache("maker/model", files)
    with pytest.raises(error, match=cause):
        weights.fetch("maker/model")


def test_with_no_network_the_text_model_is_given_up_on_at_once(no_network, monkeypatch, caplog):
    monkeypatch.setattr(embeddings, "_loader", embeddings._Loader())
    assert embeddings.embed(["a"]) is None
    assert "could not be downloaded" in caplog.text
    assert "Retrying" not in caplog.text


def test_asking_whether_a_model_is_ready_loads_no_heavy_library():
    code = "import sys, unswayed.models.embedded.weights; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "gguf", "huggingface_hub", "xllamacpp"} & set(loaded)


def test_the_text_model_downloads_without_a_bar(hub, monkeypatch, capfd):
    hub.files = {"onnx/model_quantized.onnx": CONTENT, "tokenizer.json": CONTENT[::-1]}
    monkeypatch.setattr(embeddings, "_loader", embeddings._Loader())
    monkeypatch.setenv("TQDM_POSITION", "-1")  # Draws bars as on a terminal.
    embeddings.download()
    assert hub.sent == 2 * len(CONTENT)
    assert "%|" not in capfd.readouterr().err
