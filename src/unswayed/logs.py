"""A server's log."""

import logging

from unswayed.settings import Settings


def set_up(settings: Settings) -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("unswayed").setLevel(logging.INFO)
