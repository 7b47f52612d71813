"""A Word equation on one line, as a person would type it."""

import re
from xml.etree.ElementTree import Element

M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"

_FORMS = {
    "f": "{num}/{den}",
    "sSup": "{e}{sup}",
    "sSub": "{e}{sub}",
    "sSubSup": "{e}{sub}{sup}",
    "sPre": "{sub}{sup} {e}",
    "rad": "{deg}√{e}",
    "nary": "{chr}{sub}{sup} {e}",
    "func": "{fName} {e}",
    "limLow": "{e}_{lim}",
    "limUpp": "{e}^{lim}",
    "acc": "{e}{chr}",
    "bar": "bar({e})",
}
_SIGNS = {"sub": "_", "sup": "^", "deg": "^"}
_BETWEEN = {"m": "; ", "mr": ", ", "eqArr": "; ", "oMathPara": "\n"}


def linear(element: Element) -> str:
    name = element.tag.rpartition("}")[2]
    if name == "t":
        return element.text or ""
    if name in ("del", "moveFrom"):
        return ""
    parts = [(part.tag.removeprefix(M), linear(part)) for part in element if part.tag[-2:] != "Pr"]

    def setting(key: str, default: str) -> str:
        found = element.find(f"{M}{name}Pr/{M}{key}")
        return default if found is None else found.get(f"{M}val", default)

    if name == "d":
        inside = setting("sepChr", "|").join(text for _, text in parts)
        return setting("begChr", "(") + inside + setting("endChr", ")")
    if name == "f" and setting("type", "") == "noBar":
        return " above ".join(text for _, text in parts)
    if name in _FORMS:
        found = {key: _SIGNS.get(key, "") + _grouped(text) for key, text in parts if text}
        found["chr"] = setting("chr", "∫" if name == "nary" else "\N{COMBINING CIRCUMFLEX ACCENT}")
        # The spaces keep a 1 before a half from reading as 11/2.
        return f" {re.sub('{([a-zN]+)}', lambda key: found.get(key[1], ''), _FORMS[name])} "
    text = _BETWEEN.get(name, "").join(text for _, text in parts)
    return text if name == "r" else re.sub(" +", " ", text).strip()


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\d.]+|\w|[a-z]{3}|\([^()]*\)", text) else f"({text})"
