"""Which of llama.cpp's slots a call gets, so that no text is read twice.

A slot remembers the last text that it read, and all slots share one cache of `window` tokens.
Reading a text takes minutes and copying a slot a moment, so one slot reads for all who wait.
"""

from dataclasses import dataclass, field
from os.path import commonprefix

COUNT = 8
AT_ONCE = 5
# In characters: what can be forgotten, or read again, at little cost.
_LITTLE = 120


@dataclass(eq=False)
class Slot:
    number: int
    text: str | None = None
    # The room that it takes: its text, and a call's own task and reply.
    tokens: int = 0
    # False until the text has really been read, which a cancelled call may prevent.
    ready: bool = False
    busy: bool = False
    used: int = 0


@dataclass(frozen=True)
class Plan:
    """Empty `erase`, then copy `source` into `slot`, then read unless it is ready."""

    slot: Slot
    source: Slot | None = None
    erase: list[Slot] = field(default_factory=list)


class Slots:
    def __init__(self, window: int) -> None:
        self._window = window
        self._all = [Slot(number) for number in range(COUNT)]
        self._clock = 0

    def admit(self, text: str, tokens: int) -> Plan | None:
        """Take a slot for a call with this shared text. None means that it must wait."""
        busy = [slot for slot in self._all if slot.busy]
        if busy and not self._fits(busy, tokens):
            return None

        def kept(slot: Slot) -> int:
            return len(commonprefix([slot.text or "", text]))  # noqa: RUF071 (these are not paths)

        def lost(slot: Slot) -> int:
            return len(slot.text or "") - kept(slot)

        nearest = max(self._all, key=lambda s: (kept(s), s.text == text, not s.busy, -lost(s)))
        source = None
        if kept(nearest) <= _LITTLE and (nearest.busy or lost(nearest) > kept(nearest)):
            slot = self._spare([])
        elif nearest.busy and 2 * kept(nearest) < len(text):
            # They share only an opening, such as the same instructions, which is no reason to wait.
            slot = self._spare([])
        elif nearest.busy:
            return None
        elif lost(nearest) > _LITTLE and self._fits([*busy, nearest], tokens):
            # Two conversations have parted, and each keeps a slot.
            slot, source = self._spare([nearest]), nearest
        else:
            slot = nearest
        erase = self._fill(slot, text, tokens, keep=[source] if source else [])
        slot.busy = True
        return Plan(slot, source, erase)

    def share(self, source: Slot, calls: int) -> list[Plan]:
        """Copy a busy slot for `calls` more calls, or for as many as can run beside it."""
        twins = [slot for slot in self._all if slot.text == source.text and not slot.busy]
        plans = []
        while len(twins) < calls and source.text is not None:
            if not self._fits([slot for slot in self._all if slot.busy] + twins, source.tokens):
                break
            twins.append(slot := self._spare(twins))
            erase = self._fill(slot, source.text, source.tokens, keep=twins)
            plans.append(Plan(slot, source, erase))
        return plans

    def _fits(self, running: list[Slot], tokens: int) -> bool:
        return len(running) < AT_ONCE and _room(running) + tokens <= self._window

    def _fill(self, slot: Slot, text: str, tokens: int, keep: list[Slot]) -> list[Slot]:
        """Give `slot` the text, and say which slots must be emptied to make room."""
        self._clock += 1
        slot.ready &= slot.text == text
        slot.text, slot.tokens, slot.used = text, tokens, self._clock
        erased = []
        for other in self._least_missed([slot, *keep]):
            if other.text is not None and _room(self._all) > self._window:
                other.text, other.tokens = None, 0
                erased.append(other)
        return erased

    def _spare(self, keep: list[Slot]) -> Slot:
        return self._least_missed(keep)[0]

    def _least_missed(self, keep: list[Slot]) -> list[Slot]:
        """Idle slots: the empty, then those whose text lives on in a newer one, then the oldest."""

        def worth(slot: Slot) -> tuple[bool, bool, int]:
            newer = (other.text or "" for other in self._all if other.used > slot.used)
            lives_on = any(text.startswith(slot.text or "") for text in newer)
            return slot.text is not None, not lives_on, slot.used

        return sorted((s for s in self._all if not s.busy and s not in keep), key=worth)


def _room(slots: list[Slot]) -> int:
    return sum(slot.tokens for slot in slots)
