"""Raised, lowered and struck-out text, marked so that it does not run into its neighbours."""

_SIGNS = "0123456789+-−=() "
_SCRIPTS = {
    "superscript": ("^", str.maketrans(_SIGNS, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ ")),
    "subscript": ("_", str.maketrans(_SIGNS, "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ ")),
}


def marked(text: str, struck: bool, alignment: str) -> str:
    if alignment in _SCRIPTS and text.strip():
        mark, signs = _SCRIPTS[alignment]
        text = f"{mark}({text})" if text.strip(_SIGNS) else text.translate(signs)
    return f"[struck out: {text}]" if struck and text.strip() else text
