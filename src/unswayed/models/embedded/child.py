"""The child process. It reads its orders from one line of stdin, and ends when stdin closes.

The pipe closes however the parent dies, SIGKILL included. This runs as a script, so it imports
nothing of the package.
"""

import json
import os
import shutil
import sys
import threading
from typing import Any


def _serve(orders: dict[str, Any]) -> Any:
    import xllamacpp as llama  # type: ignore[import-untyped]

    params = llama.CommonParams()
    params.model.path = orders["path"]
    params.chat_template = orders["template"]
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [orders["key"]]
    params.ui = False
    params.verbosity = 1
    params.warmup = False
    # Repacked weights are a copy, so mapping the file as well would double the memory.
    params.load_mode = llama.llama_load_mode.LLAMA_LOAD_MODE_NONE
    for cpu in (params.cpuparams, params.cpuparams_batch):
        cpu.n_threads, cpu.poll = orders["threads"], 0
    # A cancelled call is noticed only between batches.
    params.n_batch = params.n_ubatch = 256
    # One cache for all slots holds one long text or several short ones.
    params.n_ctx, params.n_parallel, params.kv_unified = orders["window"], orders["slots"], True
    params.n_threads_http = 2 * orders["slots"]
    # The parent decides what each slot keeps.
    params.cache_ram_mib, params.cache_idle_slots = 0, False
    params.slot_save_path = orders["scratch"] + os.sep
    return llama.Server(params)


def _end_with_parent(scratch: str) -> None:
    while os.read(sys.stdin.fileno(), 1):
        pass
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


def _die_when_stdin_closes(on: bool) -> None:
    """Loading holds the GIL, so the watching thread cannot run. SIGIO needs no thread."""
    if sys.platform == "linux":
        import fcntl

        fcntl.fcntl(0, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(0, fcntl.F_SETFL, os.O_ASYNC if on else 0)


def main() -> None:
    orders = json.loads(sys.stdin.readline())
    # Whatever llama.cpp prints goes to the log, so that the answer has stdout to itself.
    answer = os.dup(1)
    os.dup2(2, 1)
    watch = threading.Thread(target=_end_with_parent, args=[orders["scratch"]], daemon=True)
    watch.start()
    _die_when_stdin_closes(True)
    server = _serve(orders)
    _die_when_stdin_closes(False)
    os.write(answer, f"{server.listening_address}\n".encode())
    watch.join()


if __name__ == "__main__":
    main()
