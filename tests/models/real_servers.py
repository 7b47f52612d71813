"""Ollama and llama-server, each on one thread and with a home folder of its own."""

import os
import subprocess
from contextlib import contextmanager

import gguf
import httpx2

from tests.programs import free_port, listening, program
from tests.servers import eventually

# Left to itself, a model this small repeats a sentence until it is cut off.
PENALTY, LOOKING_BACK = 1.15, 64
# For requests with no schema. Their own limit on tokens wins over `--n-predict`, and would let the
# model ramble for twenty minutes.
SHORT_PROSE = "root ::= [A-Z] [a-zA-Z ,.]{1,120}"


@contextmanager
def ollama(folder, files):
    """Its URL. `files` has a GGUF file for each model's name. The window is Ollama's default."""
    port, path = free_port(), program("ollama")
    env = _bare(folder) | {"OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NO_CLOUD": "1"}
    env["OLLAMA_FLASH_ATTENTION"] = "0"  # On a CPU it is slower.
    with listening([path, "serve"], port, env=env):
        for name, file in files.items():
            (folder / "Modelfile").write_text(
                f"FROM {file}\nPARAMETER num_thread 1\n"
                f"PARAMETER repeat_penalty {PENALTY}\nPARAMETER repeat_last_n {LOOKING_BACK}\n"
            )
            create = [path, "create", name, "--file", folder / "Modelfile"]
            subprocess.run(create, env=env, check=True, capture_output=True)
        yield f"http://127.0.0.1:{port}"


@contextmanager
def llama_server(folder, file, window):
    port = free_port()
    options = f"--port {port} --ctx-size {window} --threads 1 --parallel 1 --no-webui"
    options += " --flash-attn off"  # On a CPU it is slower.
    sampling = f"--repeat-penalty {PENALTY} --repeat-last-n {LOOKING_BACK}"
    command = [program("llama-server"), "--model", file, "--grammar", SHORT_PROSE]
    command += [*options.split(), *sampling.split()]
    with listening(command, port, env=_bare(folder)):
        url = f"http://127.0.0.1:{port}/v1"
        eventually(lambda: httpx2.get(f"{url}/health", trust_env=False).is_success)
        yield url


def first_layer(file, target, window):
    """A model cut down to one layer, which reads a long text in seconds and talks nonsense."""
    reader = gguf.GGUFReader(file)
    writer = gguf.GGUFWriter(target, "llama")
    changed = {"llama.block_count": 1, "llama.context_length": window}
    for name, field in reader.fields.items():
        if not name.startswith(("GGUF.", "general.architecture")):
            writer.add_key_value(name, changed.get(name, field.contents()), *field.types[:2])
    for tensor in reader.tensors:
        if not tensor.name.startswith("blk.") or tensor.name.startswith("blk.0."):
            writer.add_tensor(tensor.name, tensor.data, raw_dtype=tensor.tensor_type)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return target


def _bare(folder):
    return {"HOME": str(folder), "PATH": os.environ["PATH"], "OMP_NUM_THREADS": "1"}
