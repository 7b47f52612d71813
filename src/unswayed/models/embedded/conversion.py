"""Safetensors to GGUF, for a hub that serves no GGUF file of a model."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from unswayed.errors import Invalid

_ARCHITECTURES = {"llama": gguf.MODEL_ARCH.LLAMA, "smollm3": gguf.MODEL_ARCH.SMOLLM3}
# What llama.cpp calls a way to split text into words, by the first step of that way.
_SPLITTERS = {"Split": "llama-bpe", "Digits": "smollm"}
_STORED_AS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}
_ROWS_AT_ONCE = 256


def check(name: str, config: dict[str, Any]) -> None:
    """Refuse a model that cannot be converted, before its weights are downloaded."""
    kind = config.get("model_type")
    if kind not in _ARCHITECTURES:
        raise _unsupported(name, f"its architecture is {kind}")
    for feature in ("rope_scaling", "quantization_config", "attention_bias", "mlp_bias"):
        if config.get(feature):
            raise _unsupported(name, f"it uses {feature}")


def splitter(name: str, tokenizer: dict[str, Any]) -> str:
    steps = (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])
    if len(steps) != 2 or steps[0]["type"] not in _SPLITTERS or steps[1]["type"] != "ByteLevel":
        raise _unsupported(name, "its tokenizer is of another kind")
    return _SPLITTERS[steps[0]["type"]]


def _unsupported(name: str, cause: str) -> Invalid:
    return Invalid(
        f"{name} cannot be converted here: {cause}, and only the SmolLM family and plain Llama "
        "models are. Name a GGUF file instead, as local:OWNER/REPOSITORY/FILE.gguf or local:PATH."
    )


def convert(
    name: str,
    described: dict[str, Any],
    shards: list[Path],
    target: Path,
    advance: Callable[[int], None],
) -> None:
    """`described` holds the model's JSON files by stem. `advance` hears of each byte converted."""
    config = described["config"]
    architecture = _ARCHITECTURES[config["model_type"]]
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])
    writer.add_name(name)
    _add_shape(writer, config)
    _add_vocabulary(writer, name, described)
    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for source, tensor in _tensors(name, shards, advance):
        known_as = names.get_name(source, try_suffixes=(".weight",))
        if known_as is None:
            raise _unsupported(name, f"it has a tensor {source}")
        if count := heads.get(source.split(".")[-2]):
            # llama.cpp rotates neighbouring rows; the original pairs the two halves of a head.
            halves = tensor.reshape(count, 2, -1, tensor.shape[1])
            tensor = halves.swapaxes(1, 2).reshape(tensor.shape)
        if tensor.ndim == 1:
            writer.add_tensor(known_as, _floats(tensor))
        else:
            # Q4_0 has the fastest CPU kernels. The vocabulary's rows suffer most from it.
            inner = known_as.startswith("blk.")
            kind = gguf.GGMLQuantizationType.Q4_0 if inner else gguf.GGMLQuantizationType.Q8_0
            parts = np.array_split(tensor, -(-len(tensor) // _ROWS_AT_ONCE))
            packed = np.concatenate([gguf.quantize(_floats(part), kind) for part in parts])
            writer.add_tensor(known_as, packed, raw_dtype=kind)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    finally:
        writer.close()


def _tensors(
    name: str, shards: list[Path], advance: Callable[[int], None]
) -> Iterator[tuple[str, NDArray[Any]]]:
    # The safetensors package cannot give bfloat16 to NumPy.
    for shard in shards:
        with shard.open("rb") as file:
            length = int.from_bytes(file.read(8), "little")
            header = json.loads(file.read(length))
        advance(8 + length)
        header.pop("__metadata__", None)
        for source, entry in header.items():
            if entry["dtype"] not in _STORED_AS:
                raise _unsupported(name, f"its weights are {entry['dtype']}")
            start, shape = 8 + length + entry["data_offsets"][0], tuple(entry["shape"])
            yield (
                source,
                np.asarray(np.memmap(shard, _STORED_AS[entry["dtype"]], "r", start, shape)),
            )
            advance(entry["data_offsets"][1] - entry["data_offsets"][0])


def _floats(tensor: NDArray[Any]) -> NDArray[np.float32]:
    if tensor.dtype == np.uint16:
        return (tensor.astype(np.uint32) << 16).view(np.float32)
    return tensor.astype(np.float32)


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    head = config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_key_length(head)
    writer.add_value_length(head)
    writer.add_rope_dimension_count(head)
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _add_vocabulary(writer: gguf.GGUFWriter, name: str, described: dict[str, Any]) -> None:
    tokenizer, settings = described["tokenizer"], described["tokenizer_config"]
    size = described["config"]["vocab_size"]
    tokens, kinds = [f"[PAD{id}]" for id in range(size)], [gguf.TokenType.UNUSED] * size
    for token, id in tokenizer["model"]["vocab"].items():
        tokens[id], kinds[id] = token, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]], kinds[added["id"]] = added["content"], kind
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitter(name, tokenizer))
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(described["config"]["bos_token_id"])
    writer.add_eos_token_id(tokens.index(settings["eos_token"]))
    # A model that needs a first token has its chat template write it.
    writer.add_add_bos_token(False)
    if template := settings.get("chat_template"):
        writer.add_chat_template(template)
