import signal
import time

import pytest
import typer

from unswayed.cli.signals import as_interrupts


class Finalised:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)


def test_sigterm_inside_a_finaliser_still_ends_the_command():
    with pytest.raises(typer.Exit) as ended, as_interrupts():
        Finalised()
        time.sleep(30)
    assert ended.value.exit_code == 128 + signal.SIGTERM
