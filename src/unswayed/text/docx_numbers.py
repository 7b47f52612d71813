"""The numbers of Word's lists and clauses, which the file does not spell out."""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_TENS = ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc")


def value(element: Element, path: str, bare: str | None = None) -> str | None:
    """The `val` of the element at this path, or `bare` if it stands there without one."""
    found = element.find("/".join(W + step for step in path.split("/")))
    return None if found is None else found.get(f"{W}val", bare)


class Numbering:
    def __init__(self, root: Element, styles: dict[str | None, Element]) -> None:
        self.styles = styles
        self.lists = {each.get(f"{W}numId"): each for each in root.iter(f"{W}num")}
        self.schemes = {each.get(f"{W}abstractNumId"): each for each in root}
        self.counts: dict[Element, dict[int, int]] = defaultdict(dict)

    def label(self, paragraph: Element) -> str:
        """What stands before this paragraph. Ask once for each, in order."""
        id, depth = self._setting(paragraph, "numId"), int(self._setting(paragraph, "ilvl") or 0)
        if not id or id not in self.lists or value(paragraph, "pPr/rPr/del", "on"):
            return ""
        own = self.lists[id]
        scheme = self.schemes.get(value(own, "abstractNumId"), own)
        levels = {int(x.get(f"{W}ilvl", 0)): x for e in (scheme, own) for x in e.iter(f"{W}lvl")}
        if depth not in levels or value(levels[depth], "numFmt") == "bullet":
            return f"{'  ' * min(depth, 8)}- "
        counts = self.counts[scheme]
        for deeper in [level for level in counts if level > depth]:
            del counts[deeper]
        for level, form in levels.items():
            if level <= depth:
                counts.setdefault(level, int(value(form, "start") or 1) - (level == depth))
        counts[depth] += 1
        restart = own.find(f"{W}lvlOverride[@{W}ilvl='{depth}']/{W}startOverride")
        if restart is not None and restart.get(f"{W}val"):
            counts[depth] = int(restart.attrib.pop(f"{W}val"))  # A list restarts only once.

        def number(found: re.Match[str]) -> str:
            level = int(found[1]) - 1
            return _written(counts.get(level, 1), value(levels.get(level, own), "numFmt") or "")

        text = re.sub(r"%(\d)", number, value(levels[depth], "lvlText", "") or f"%{depth + 1}.")
        return f"{'  ' * min(depth, 8)}{text} "

    def _setting(self, paragraph: Element, name: str) -> str | None:
        """The paragraph's own, or else that of the nearest style that it is based on."""
        holder, style = paragraph, value(paragraph, "pPr/pStyle")
        for _ in range(10):
            if (found := value(holder, f"pPr/numPr/{name}")) or not style:
                return found
            holder = self.styles.get(style, Element(""))
            style = value(holder, "basedOn")
        return None


def _written(number: int, form: str) -> str:
    text = str(number)
    if form.endswith("Letter") and 0 < number < 780:
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif form.endswith("Roman") and 0 < number < 100:
        text = _TENS[number // 10] + _UNITS[number % 10]
    return text.upper() if form.startswith("upper") else text
