"""One spelling for letters that Unicode can write in several ways."""

import re
import unicodedata
from typing import Literal

# Normalising takes quadratic time in a run of combining marks, so it goes a piece at a time.
_PIECE = re.compile(r"\S{1,200}")


def normalised(text: str, form: Literal["NFC", "NFKC", "NFKD"]) -> str:
    if text.isascii():
        return text
    return _PIECE.sub(lambda piece: unicodedata.normalize(form, piece[0]), text)
