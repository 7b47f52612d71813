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
        is_long = _characters(state, self._opinion) > LONGEST_IN_PROCESS
        threads, submit = (_long, _submit_in_child) if is_long else (_short, _submit)

        def reveal() -> None:
            self._revealed = submit(state, now, self._voter, self._opinion)

        return threads.submit(reveal)

    def cast(self, state: State, now: datetime) -> State:
        self.is_cast = True
        if self._revealed and self._seen and self._seen[0] == state:
            return self._revealed
        added = voting.add_opinion(state, now, self._voter, self._opinion)
        if not voting.is_complete(added):
            return added
        self.is_cast, self._seen, self._revealed = False, (state, now), None
        return state


def _characters(state: State, last: NewOpinion) -> int:
    """Each text counts 50 more, for its own call of the model. The proposal is only skimmed."""
    said = [(one.reasoning, *one.concerns) for one in state.round.opinions]
    texts = [text for own in said for text in own] + [last.reasoning]
    texts += [one.text for one in last.concerns] + [one.text for one in state.round.carried]
    return sum(len(text) + 50 for text in texts) + len(state.round.description) // 10


def _submit(state: State, now: datetime, voter: str, opinion: NewOpinion) -> State:
    return voting.submit(state, now, voter, opinion, embeddings.embed)


def _submit_in_child(state: State, now: datetime, voter: str, opinion: NewOpinion) -> State:
    embeddings.download()  # In the child, a slow one would be cut off each time.
    done = child.run(__name__, data=pickle.dumps((state, now, voter, opinion)))
    if done.returncode:
        raise Unavailable(
            f"The round could not be revealed: its process ended with status {done.returncode}. "
            "Check the server's free memory, and send the vote again."
        )
    revealed: State = pickle.loads(done.stdout)
    return revealed


if __name__ == "__main__":
    pickle.dump(_submit(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
