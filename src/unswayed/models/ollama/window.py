"""Which window to ask Ollama for. It reloads the model whenever that changes."""

SMALLEST = 8192


def to_ask(needed: int, loaded: int, most: int | None) -> int:
    """The loaded one if it will do, or else the next power of two, up to the model's own."""
    window = loaded if loaded >= needed else max(SMALLEST, 1 << (needed - 1).bit_length())
    return min(window, most or window)
