"""The bound on what a small PDF or DOCX may unpack to."""

from dataclasses import dataclass

from unswayed.errors import TooLarge


@dataclass
class Allowance:
    """What one file may still use: characters of text, bytes unpacked and pieces of markup."""

    name: str
    characters: int
    size: int = 40_000_000
    markup: int = 1_500_000

    def spend(self, *, characters: int = 0, size: int = 0, markup: int = 0) -> None:
        self.characters -= characters
        self.size -= size
        self.markup -= markup
        if min(self.characters, self.size, self.markup) < 0:
            raise self.refusal()

    def refusal(self) -> TooLarge:
        what = "characters" if self.characters < 0 else "content"
        return TooLarge(
            f"{self.name} is too large: it unpacks past the limit on {what}. Give a part of it."
        )
