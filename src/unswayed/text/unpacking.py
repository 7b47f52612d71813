"""The bound on what a small PDF or DOCX may unpack to."""

from dataclasses import dataclass

from unswayed.errors import TooLarge


@dataclass
class Allowance:
    """What one file may still use: characters of text, bytes unpacked and pieces of markup."""

    name: str
    max_characters: int
    size: int = 40_000_000
    markup: int = 1_500_000
    _characters: int = 0

    def spend(self, *, characters: int = 0, size: int = 0, markup: int = 0) -> None:
        self._characters += characters
        self.size -= size
        self.markup -= markup
        if self._characters > self.max_characters or min(self.size, self.markup) < 0:
            raise self.refusal()

    def refusal(self) -> TooLarge:
        limit = "what we read of one file"
        if self._characters > self.max_characters:
            limit = f"the limit of {self.max_characters:,} characters"
        return TooLarge(f"{self.name} is too large: it unpacks past {limit}. Give a part of it.")
