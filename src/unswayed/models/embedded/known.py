"""What is known of particular models, beyond what the hub says."""

from dataclasses import dataclass

# In tokens. The default model's cache takes 1.2 GB at this size.
WINDOW = 16384

# SmolLM3's own template reasons at length by default, and embeds the date, which spoils a cache.
_CHATML_WITHOUT_THINKING = (
    "{% for message in messages %}"
    "{{ '<|im_start|>' + message.role + '\\n' + message.content + '<|im_end|>\\n' }}"
    "{% endfor %}"
    "{% if add_generation_prompt %}"
    "{{ '<|im_start|>assistant\\n<think>\\n\\n</think>\\n' }}"
    "{% endif %}"
)


@dataclass(frozen=True)
class Known:
    size: str
    window: int = WINDOW
    # The repository and name of a GGUF file.
    published: tuple[str, str] | None = None
    template: str = ""


KNOWN = {
    "HuggingFaceTB/SmolLM3-3B": Known(
        size="1.8 GB, or 6.2 GB from a mirror that has only the original weights",
        published=("unsloth/SmolLM3-3B-GGUF", "SmolLM3-3B-Q4_0.gguf"),
        template=_CHATML_WITHOUT_THINKING,
    ),
    "HuggingFaceTB/SmolLM2-135M-Instruct": Known(size="270 MB", window=8192),
}
