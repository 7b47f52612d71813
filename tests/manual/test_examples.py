import json
import re

import pytest
import yaml

from tests.manual import reader
from tests.manual.pages import PAGES, ROOT, examples, fences

manual_server, program, desk = reader.manual_server, reader.program, reader.desk


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda p: p.name)
def test_examples_run(page, manual_server, desk):
    reader.follow(page, manual_server)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_settings_parse_and_links_lead_somewhere(page):
    for fence in fences(page):
        if parse := {"json": json.loads, "yaml": yaml.safe_load}.get(fence.info):
            assert parse(fence.content)
    prose = re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text())
    for link in re.findall(r"\]\((?!\w+:|#)([^)#\s]+)", prose):
        assert (page.parent / link).resolve().is_relative_to(ROOT), link
        assert (page.parent / link).exists(), link
