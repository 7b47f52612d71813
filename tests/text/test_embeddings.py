import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from unswayed.text import embeddings

TEXTS = [
    "It costs too much.",
    "The price is too high.",
    "Nobody is on call.",
    "",
    "\ud800 a" * 9000,
]


@pytest.fixture
def unloaded(monkeypatch):
    monkeypatch.setattr(embeddings, "_loader", embeddings._Loader())


def test_vectors_are_unit_and_near_for_like_meanings():
    vectors = embeddings.embed(TEXTS)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert vectors[0] @ vectors[1] > 0.6 > 0.3 > vectors[0] @ vectors[2]
    assert embeddings.embed([]).shape == (0, 384)


def test_a_vector_depends_on_neither_its_batch_nor_its_thread(unloaded):
    with ThreadPoolExecutor(4) as pool:
        alone = [vectors[0] for vectors in pool.map(embeddings.embed, [[text] for text in TEXTS])]
    assert np.array_equal(alone, embeddings.embed(TEXTS))


def test_a_failed_download_is_tried_again_only_after_a_while(unloaded, monkeypatch, caplog):
    tries = []

    def offline(file):
        tries.append(file)
        raise OSError

    with monkeypatch.context() as patch:
        patch.setattr(embeddings, "_path", offline)
        assert embeddings.embed(["a"]) is embeddings.embed(["b"]) is None
    assert len(tries) == 1
    assert "could not be downloaded" in caplog.text
    monkeypatch.setattr(embeddings, "_RETRY_SECONDS", 0)
    assert embeddings.embed(["a"]) is not None


def test_a_stalled_download_holds_nobody_up_and_is_used_once_it_ends(unloaded, monkeypatch):
    arrived, path = threading.Event(), embeddings._path
    monkeypatch.setattr(embeddings, "_path", lambda file: arrived.wait() and path(file))
    with monkeypatch.context() as patch:
        patch.setattr(embeddings, "_WAIT_SECONDS", 0.01)
        assert embeddings.embed(["a"]) is None
    arrived.set()
    assert embeddings.embed(["a"]) is not None


def test_a_spoiled_model_file_leaves_the_checks_unchecked(unloaded, monkeypatch, caplog):
    monkeypatch.setattr(embeddings, "_path", lambda _: __file__)
    assert embeddings.embed(["a"]) is None
    assert "could not be loaded" in caplog.text
