"""Whether MiniLM can read a text. It knows English, and finds all else much alike."""

import threading

from unswayed.text.overlap import words

# In log probability. A few English words often look a little more like some other language.
_CLEARLY_OTHER = 8
_CHARACTERS_READ = 2000
# py3langid loads its model on first use, and would in each thread that comes meanwhile.
_turn = threading.Lock()


def is_english(text: str) -> bool:
    """False if it has no word, or is clearly in another language."""
    import py3langid

    if all(word.isdigit() for word in words(text[:_CHARACTERS_READ])):
        return False
    with _turn:
        scores: dict[str, float] = dict(py3langid.rank(text[:_CHARACTERS_READ]))
    return max(scores.values()) - scores["en"] < _CLEARLY_OTHER
