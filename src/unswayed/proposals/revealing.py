"""Works out a round's reveal outside the organisation's lock, since it compares much text."""

import pickle
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime

from unswayed.errors import Unavailable
from unswayed.proposals import voting
from unswayed.proposals.bodies import NewOpinion
from unswayed.proposals.state import State
from unswayed.text import child, embeddings
from unswayed.text.language import is_english

# In characters of opinions. About a CPU second; a longer round goes to a child process.
LONGEST_IN_PROCESS = 12_000
# Threads of their own, so that long rounds hold up neither short ones nor the database's calls.
_short, _long = ThreadPoolExecutor(4), ThreadPoolExecutor(2)


class PendingVote:
    """An opinion on its way into a round. Call `cast` under the lock until it `is_cast`.

    Only there is it known whether it is the last. If so, `cast` leaves the state as it is,
    `start_reveal` works outside, and the next `cast` takes its result if nothing has changed.
    """

    def __init__(self, voter: str, opinion: NewOpinion) -> None:
        self.is_cast = False
        self._voter, self._opinion = voter, opinion
        self._seen: tuple[State, datetime] | None = None
        self._revealed: State | None = None

    def start_reveal(self) -> Future[None]:
        assert self._seen
        state, now = self._seen
        complete = voting.add_opinion(state, now, self._voter, self._opinion)

        def keep() -> None:
            self._revealed = _reveal(complete, now)

        return _threads_for(complete).submit(keep)

    def cast(self, state: State, now: datetime) -> State:
        self.is_cast = True
        if self._revealed and self._seen and self._seen[0] == state:
            return self._revealed
        added = voting.add_opinion(state, now, self._voter, self._opinion)
        if not voting.is_complete(added):
            return added
        self.is_cast, self._seen, self._revealed = False, (state, now), None
        return state


def prepare() -> None:
    """Loads what compares texts, so that it is ready when the last vote comes."""
    _short.submit(is_english, "ready")
    _short.submit(embeddings.embed, [])


def start(state: State, now: datetime) -> Future[State]:
    """Reveals a round that a quorum has ended."""
    return _threads_for(state).submit(_reveal, state, now)


def _threads_for(state: State) -> ThreadPoolExecutor:
    return _long if _is_long(state) else _short


def _is_long(state: State) -> bool:
    """Each text counts 50 more, for its own call of the model. The proposal is only skimmed."""
    round = state.round
    texts = [text for one in round.opinions for text in (one.reasoning, *one.concerns)]
    texts += [one.text for one in round.carried]
    return sum(len(text) + 50 for text in texts) + len(round.description) // 10 > LONGEST_IN_PROCESS


def _reveal(state: State, now: datetime) -> State:
    if not _is_long(state):
        return voting.reveal(state, now, embeddings.embed)
    embeddings.download()  # In the child, a slow one would be cut off each time.
    done = child.run(__name__, data=pickle.dumps((state, now)))
    if done.returncode:
        raise Unavailable(
            f"The round could not be revealed: its process ended with status {done.returncode}. "
            "Check the server's free memory, and try again."
        )
    revealed: State = pickle.loads(done.stdout)
    return revealed


if __name__ == "__main__":
    state, now = pickle.load(sys.stdin.buffer)
    pickle.dump(voting.reveal(state, now, embeddings.embed), sys.stdout.buffer)
