"""LaTeX as MathML, mended where a browser would draw the converter's output unlike TeX."""

import html
import re
import unicodedata
from contextlib import suppress
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

# Commands that the converter lacks, and the same in its own words.
SYNONYMS = {r"\\arg\b": r"\\operatorname{arg}", r"\{aligned\}": "{align*}"}
BARS = {"|", "‖"}
THIN_SPACE = "0.17em"
SCRIPTED = {"msub", "msup", "msubsup", "munder", "munderover"}


def mathml(latex: str, display: str) -> str:
    """A formula, "inline" or as a "block". One that cannot be read is shown as it was typed."""
    known = latex
    for pattern, synonym in SYNONYMS.items():
        known = re.sub(pattern, synonym, known)
    try:
        formula = convert_to_element(known, display=display)
    except Exception:  # the converter's errors have no common base
        return f"<code>{html.escape(latex)}</code>"
    for element in formula.iter():
        element.text = html.unescape(element.text or "")
        _use_styled_letters(element)
    for row in formula.iter():
        _size_bars(row)
        if row.tag not in SCRIPTED:
            _space_function_names(row)
    return tostring(formula, encoding="unicode")


def _use_styled_letters(element: Element) -> None:
    """Chromium ignores a request for bold and the like, but Unicode has such letters."""
    if (style := element.get("mathvariant")) and len(letter := element.text or "") == 1:
        name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(letter, ""))
        for prefix in ("MATHEMATICAL ", ""):
            with suppress(KeyError):
                styled = f"{prefix}{style.replace('bold-', 'bold ')} {name}"
                element.text = unicodedata.lookup(styled)


def _size_bars(row: Element) -> None:
    r"""A bar grows only after \left, \right or \big, or around a matrix."""
    for bar in row.findall("mo") if row.find("mtable") is None else []:
        if bar.text in BARS:
            grows = "fence" in bar.attrib or "minsize" in bar.attrib
            stretchy = bar.get("stretchy", str(grows).lower())
            bar.attrib.update(stretchy=stretchy, lspace="0", rspace="0")


def _space_function_names(row: Element) -> None:
    """Part a name such as log from the symbols beside it, but not from a bracket."""
    symbols = [item[0] if item.tag in SCRIPTED and len(item) else item for item in row]
    for before, name, after in zip([None, *symbols], symbols, [*symbols[1:], None]):
        is_word = re.fullmatch("[A-Za-z]{2,}", name.text or "")
        if name.tag in ("mi", "mo") and is_word and "mathvariant" not in name.attrib:
            name.tag = "mo"
            name.set("lspace", "0" if before is None or before.text in {*"([{"} else THIN_SPACE)
            name.set("rspace", "0" if after is None or after.text in {*"([{"} else THIN_SPACE)
