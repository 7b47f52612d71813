"""Rewrite the Word markup that mammoth passes over into markup that it reads."""

import io
import re
import zipfile
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

from unswayed.errors import Invalid
from unswayed.text.docx_equations import linear
from unswayed.text.docx_numbers import Numbering, W, value

_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(wordprocessingml|officeDocument)/(main|math)")
_READ_AS = {"dstrike": "strike", "cr": "br", "ptab": "tab", "textBoxes": "pict"} | dict.fromkeys(
    ("fldSimple", "dir", "bdo", "ruby", "rubyBase"), "smartTag"
)
# Most of a file is fonts, widths and the like, for which mammoth would need gigabytes.
_LOOKS = ("pPr", "rPr", "tcPr")
_MEANINGFUL = ("pStyle", "rPr", "del", "strike", "vertAlign", "gridSpan")
_UNREAD = {
    "chart": "[a chart, not read]",
    "relIds": "[a diagram, not read]",
    "OLEObject": "[an embedded object, not read]",
    "altChunk": "[an embedded document, not read]",
    "subDoc": "[a linked document, not read]",
    "blip": "[picture]",
    "imagedata": "[picture]",
}


def simplified(data: bytes) -> io.BytesIO:
    """A copy of the document's XML, with its headers and footers at the end of the body."""
    with zipfile.ZipFile(io.BytesIO(data)) as packed:
        paths = sorted(path for path in packed.namelist() if path.endswith((".xml", ".rels")))
        if not any(path.startswith("word/") for path in paths):
            raise Invalid("is a binary archive, not a DOCX file. Export it as PDF or text.")
        parts = {path: packed.read(path) for path in paths}
    roots = {
        path: fromstring(_STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/\2", xml))
        for path, xml in parts.items()
        if re.fullmatch(r"word/[^/]+\.xml", path) and xml
    }
    named = {_name(root): root for root in roots.values()}
    styles = {style.get(f"{W}styleId"): style for style in named.get("styles", ())}
    numbering = Numbering(named.get("numbering", Element("")), styles)
    margins = {}
    for root in roots.values():
        if _name(root) in ("document", "footnotes", "endnotes", "hdr", "ftr"):
            _rewrite(root, styles, numbering)
        if _name(root) in ("hdr", "ftr") and (words := "".join(root.itertext()).strip()):
            margins[words] = root
    for words, root in margins.items():
        for link in root.iter(f"{W}hyperlink"):
            link.attrib.clear()  # Its address is listed for its own part alone.
        label = "[Header]" if _name(root) == "hdr" else "[Footer]"
        next(root.iter(f"{W}p")).insert(0, _run(f"{label} "))
        if words != "[picture]":
            named["document"].findall(f"{W}body")[0].extend(root)
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as archive:
        for path, xml in parts.items():
            archive.writestr(path, tostring(roots[path], "utf-8") if path in roots else xml)
    return copy


def _rewrite(parent: Element, styles: dict[str | None, Element], numbering: Numbering) -> None:
    children = []
    for element in parent:
        name = _name(element)
        if name == "AlternateContent":  # Its branches say the same, and mammoth reads one.
            element[:] = element[-1:]
            element[0].tag = element[0].tag.replace("}Choice", "}Fallback")
        elif name in ("oMathPara", "oMath"):
            element = _run(f" {linear(element)} ")
        elif name in ("drawing", "pict", "object", "altChunk", "subDoc"):
            element = _figure(element, _name(parent))
        elif name == "r" and (look := element.find(f"{W}rPr")) is not None:
            style = styles.get(value(look, "rStyle") or "", Element(""))
            look.extend(style.iterfind(f"{W}rPr/*"))  # The first of each property counts.
            if value(look, "vanish", "on") not in (None, "0", "false", "off"):
                element[:] = element.findall(f"{W}fldChar")
        elif name == "p" and (label := numbering.label(element)):
            element.insert(0, _run(label))
        elif name in _READ_AS:
            element.tag = W + _READ_AS[name]
        if name not in ("del", "moveFrom"):
            _rewrite(element, styles, numbering)
        if name in ("p", "r", "t", "tr"):
            element.attrib.clear()
        if _name(parent) not in _LOOKS or _name(element) in _MEANINGFUL:
            children += [element] if len(element) or name not in _LOOKS else []
    parent[:] = children


def _figure(figure: Element, inside: str) -> Element:
    """The text of its text boxes, or a word for what it shows."""
    names = {_name(element) for element in figure.iter()}
    found = Element(f"{W}smartTag" if inside in ("r", "p", "Fallback") else f"{W}p")
    found.extend([_run(mark) for name, mark in _UNREAD.items() if name in names][:1])
    nested = set(figure.iterfind(f".//{W}txbxContent//{W}txbxContent"))
    if boxes := [box for box in figure.iter(f"{W}txbxContent") if box not in nested]:
        SubElement(found, "textBoxes").extend(boxes)
    return found


def _run(text: str) -> Element:
    run = Element(f"{W}r")
    SubElement(run, f"{W}t").text = text
    return run


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]
