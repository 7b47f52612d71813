"""The server on PostgreSQL, and `unswayed worker` beside it."""

from functools import partial

from benchmarks.engine import with_postgresql

contender = partial(with_postgresql.contender, more_workers=1)
