"""A proposal that offers a choice."""

import random
from collections.abc import Sequence

from unswayed.errors import Invalid
from unswayed.proposals.concerns import plain

FEWEST, MOST = 2, 12


def distinct(options: list[str]) -> list[str]:
    if options and not FEWEST <= len(options) <= MOST:
        raise ValueError(f"Offer from {FEWEST} to {MOST} options, or none; got {len(options)}.")
    seen = set()
    for option in options:
        if plain(option) in seen:
            raise ValueError(f"The option “{option}” is offered twice.")
        seen.add(plain(option))
    return options


def find(options: Sequence[str], given: str) -> str | None:
    """The option as its author wrote it, whatever the case and spacing of `given`."""
    return next((option for option in options if plain(option) == plain(given)), None)


def offered(options: Sequence[str], given: str, field: str) -> str:
    if not options:
        raise Invalid(f"This proposal offers no options, so leave out {field}.", field=field)
    if found := find(options, given):
        return found
    raise Invalid(f"“{given}” is not offered. {_listed(options)}", field=field)


def chosen(options: Sequence[str], given: str | None, *, approves: bool) -> str | None:
    """An approval needs one of the options, and nothing else may name one."""
    if not given:
        if options and approves:
            raise Invalid(f"Give the choice that you approve. {_listed(options)}", field="choice")
        return None
    if options and not approves:
        raise Invalid("A choice goes with approve. To reject is to want none.", field="choice")
    return offered(options, given, "choice")


def in_order_for(reader: str, proposal: str, options: Sequence[str]) -> list[str]:
    """Readers favour a position, so each gets an order of their own, the same each time."""
    return random.Random(f"{proposal}/{reader}").sample(list(options), len(options))


def _listed(options: Sequence[str]) -> str:
    return f"The options are: {', '.join(f'“{option}”' for option in sorted(options))}."
