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
PICTURES = re.compile(r"\[picture\]|\[a full page picture, not read\]")
# About half a page, in Word's unit of 360,000 to the centimetre. A picture so large may be a scan.
_LARGE = 300 * 360_000**2
_INHERITED = ("strike", "dstrike", "vanish", "vertAlign", "position")
Looks = dict[str | None, list[Element]]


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
    looks = {id: _looks(styles, id) for id in styles}
    margins = {}
    for root in roots.values():
        if _name(root) in ("document", "footnotes", "endnotes", "hdr", "ftr"):
            _rewrite(root, looks, numbering)
        if _name(root) in ("hdr", "ftr") and (words := "".join(root.itertext()).strip()):
            margins[words] = root
    for words, root in margins.items():
        for link in root.iter(f"{W}hyperlink"):
            link.attrib.clear()  # Its address is listed for its own part alone.
        label = "[Header]" if _name(root) == "hdr" else "[Footer]"
        next(root.iter(f"{W}p")).insert(0, _run(f"{label} "))
        if PICTURES.sub("", words):
            named["document"].findall(f"{W}body")[0].extend(root)
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as archive:
        for path, xml in parts.items():
            archive.writestr(path, tostring(roots[path], "utf-8") if path in roots else xml)
    return copy


def _looks(styles: dict[str | None, Element], id: str | None) -> list[Element]:
    """What a style makes of its text, and then what the styles that it is based on do."""
    found: list[Element] = []
    for _ in range(10):
        style = styles.get(id or "", Element(""))
        found += [look for look in style.iterfind(f"{W}rPr/*") if _name(look) in _INHERITED]
        id = value(style, "basedOn")
    return found


def _restyle(run: Element, inherited: list[Element]) -> None:
    if (look := run.find(f"{W}rPr")) is None:
        look = SubElement(run, f"{W}rPr")
    look.extend(inherited)  # The first of each property counts.
    if value(look, "vanish", "on") not in (None, "0", "false", "off"):
        run[:] = run.findall(f"{W}fldChar")
    # A number that was raised by hand, by two points or more.
    raised_by = value(look, "position") or ""
    if raised_by.isdecimal() and int(raised_by) >= 4 and "".join(run.itertext()).isdecimal():
        SubElement(look, f"{W}vertAlign", {f"{W}val": "superscript"})


def _rewrite(parent: Element, looks: Looks, numbering: Numbering, style: str | None = None) -> None:
    style = value(parent, "pPr/pStyle") if _name(parent) == "p" else style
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
        elif name == "commentReference":
            element = _run("[a comment, not read]")[0]
        elif name == "r" and (looks.get(style) or element.find(f"{W}rPr") is not None):
            _restyle(element, looks.get(value(element, "rPr/rStyle"), []) + looks.get(style, []))
        elif name == "p" and (label := numbering.label(element)):
            element.insert(0, _run(label))
        elif name in _READ_AS:
            element.tag = W + _READ_AS[name]
        if name not in ("del", "moveFrom"):
            _rewrite(element, looks, numbering, style)
        if name in ("p", "r", "t", "tr"):
            element.attrib.clear()
        if _name(parent) not in _LOOKS or _name(element) in _MEANINGFUL:
            children += [element] if len(element) or name not in _LOOKS else []
    parent[:] = children


def _figure(figure: Element, inside: str) -> Element:
    """The text of its text boxes, or a word for what it shows."""
    names = {_name(element) for element in figure.iter()}
    found = Element(f"{W}smartTag" if inside in ("r", "p", "Fallback") else f"{W}p")
    marks = [mark for name, mark in _UNREAD.items() if name in names][:1]
    sizes = (int(e.get("cx", 0)) * int(e.get("cy", 0)) for e in figure.iterfind(".//{*}extent"))
    is_page = marks == ["[picture]"] and max(sizes, default=0) > _LARGE
    found.extend(map(_run, ["[a full page picture, not read]"] if is_page else marks))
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
