"""Sentence vectors from MiniLM, a 23 MB model that is downloaded once and runs on the CPU."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Vectors: TypeAlias = "NDArray[np.float32]"
Embed: TypeAlias = Callable[[Sequence[str]], "Vectors | None"]

_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
_DIMENSIONS = 384
_MAX_TOKENS = 256
# How long a caller waits for the hub's first answer, and then for the download.
_ANSWER_SECONDS, _WAIT_SECONDS = 2.0, 20.0
_RETRY_SECONDS = 600.0

_log = logging.getLogger(__name__)


class _MiniLM:
    def __init__(self, weights: str, vocabulary: str) -> None:
        import onnxruntime  # type: ignore[import-untyped]
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(vocabulary)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # No pool, so no thread spins between calls.
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])

    def embed(self, texts: Sequence[str]) -> Vectors:
        import numpy as np

        vectors = np.empty((len(texts), _DIMENSIONS), np.float32)
        # One at a time: in a batch, quantisation makes a vector depend on its neighbours.
        for vector, text in zip(vectors, texts, strict=True):
            start = text[: _MAX_TOKENS * 16].encode(errors="ignore").decode()
            ids = np.array([self._tokenizer.encode(start).ids], np.int64)
            inputs = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            pooled = self._session.run(None, inputs)[0][0].mean(axis=0)
            vector[:] = pooled / np.linalg.norm(pooled)
        return vectors


class _Loader:
    """One download at a time, in the background: a hub that hangs must not hang a reveal."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._model: _MiniLM | None = None
        self._download: threading.Thread | None = None
        self._began = float("-inf")
        self._paths: list[str] = []
        self._answered = threading.Event()

    def model(self) -> _MiniLM | None:
        with self._lock:
            if self._model is None:
                self._wait_for_files()
                self._load()
            return self._model

    def download(self) -> None:
        with self._lock:
            self._wait_for_files()

    def _wait_for_files(self) -> None:
        if not is_available():
            return
        running = self._download is not None and self._download.is_alive()
        if not running and time.monotonic() - self._began > _RETRY_SECONDS:
            self._answered.clear()
            if all(map(_cached, _FILES)):
                self._answered.set()
            self._began = time.monotonic()
            self._download = threading.Thread(target=self._fetch, daemon=True)
            self._download.start()
        if self._download is not None and self._answered.wait(self._left(_ANSWER_SECONDS)):
            self._download.join(self._left(_WAIT_SECONDS))

    def _left(self, seconds: float) -> float:
        return max(0, self._began + seconds - time.monotonic())

    def _fetch(self) -> None:
        from huggingface_hub import get_hf_file_metadata, hf_hub_url

        try:
            if not self._answered.is_set():
                # With no network this fails once, where a download would try again and again.
                get_hf_file_metadata(hf_hub_url(_REPOSITORY, _FILES[0]))
            self._answered.set()
            self._paths = [_path(file) for file in _FILES]
        except Exception as error:  # The hub's client, the network and the disk each have theirs.
            _warn("downloaded", error)
            self._answered.set()

    def _load(self) -> None:
        if self._paths:
            try:
                self._model = _MiniLM(*self._paths)
            except Exception as error:  # Neither library's errors have a narrower base.
                self._paths = []
                _warn("loaded (delete it from the Hugging Face cache to fetch it again)", error)


def _cached(file: str) -> str | None:
    from huggingface_hub import try_to_load_from_cache

    path = try_to_load_from_cache(_REPOSITORY, file)
    return path if isinstance(path, str) else None


def _path(file: str) -> str:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    with disable_progress_bars():  # They would be drawn across the command's own progress.
        return _cached(file) or hf_hub_download(_REPOSITORY, file)


def _warn(step: str, error: Exception) -> None:
    _log.warning(
        "%s could not be %s: %s. Rewordings stay unchecked, and only repeats are grouped.",
        _REPOSITORY,
        step,
        type(error).__name__,
    )


_loader = _Loader()


def is_available() -> bool:
    """False on a Python for which onnxruntime has no build."""
    return find_spec("onnxruntime") is not None


def download() -> None:
    """Fetches the model's files without loading them. It waits as `embed` does."""
    _loader.download()


def embed(texts: Sequence[str]) -> "Vectors | None":
    """A unit vector for each text's first 256 tokens, or None if the model cannot be had."""
    model = _loader.model()
    return None if model is None else model.embed(texts)
