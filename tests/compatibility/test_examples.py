"""The examples that each release's manual showed still run. examples/ has them, page by page.

One changes only with a break that the changelog names, and only by that break's upgrade step.
"""

from pathlib import Path

import pytest

from tests.manual import reader

PAGES = sorted(Path(__file__).with_name("examples").glob("*/*.md"))

manual_server, program, desk = reader.manual_server, reader.program, reader.desk


@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parent.name}/{page.name}")
def test_a_released_example_runs(page, manual_server, desk):
    reader.follow(page, manual_server)
