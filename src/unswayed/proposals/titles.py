"""A title for a text that came without one."""

import re

from unswayed.proposals import diffs

_OWN_TITLE = re.compile(
    r"^(?:(?:title|subject):[ \t]*(?P<field>\S.*)"
    r"|\#{1,2}[ \t]+(?P<heading>\S.*)"
    r"|(?P<underlined>\w.*)\n[=\#*~^]{3,}[ \t]*)$",
    re.IGNORECASE | re.MULTILINE,
)
LONGEST = 120


def title_of(text: str, file_name: str | None = None) -> str:
    if own := _OWN_TITLE.search(text[:1000].partition("\n@@ ")[0]):
        title = own[own.lastgroup or 0]
    elif changed := diffs.changed_files(text):
        title = f"Changes to {', '.join(changed)}"
    else:
        title = file_name or text.strip().partition("\n")[0] or "Untitled"
    title = " ".join(title.split())
    return title if len(title) <= LONGEST else f"{title[: LONGEST - 1]}…"
