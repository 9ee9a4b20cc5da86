"""Notebook content as pages that hold everything they need, run no script and load nothing.

The site, the reports and the graders' pages are all made here. Each function but `page` takes
content that anyone may have written, and returns a balanced fragment of harmless HTML.
"""

import html
import re
from base64 import b64encode
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nh3
from nbconvert.filters.ansi import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from labkit.course.mathml import mathml
from labkit.paths import course_title

LONGEST_OUTPUT = 20_000  # characters of text; the middle of a longer one is left out
LONGEST_MARKUP = 200_000  # longer HTML or code is shown as plain text
LONGEST_MARKDOWN = 20_000  # likewise, as the parser takes quadratic time on unclosed formulas

# The policy is a second fence: a browser would run and fetch nothing even from a careless body.
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; \
style-src 'unsafe-inline'; form-action 'none'; base-uri 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
{body}
</html>
"""
_HIGHLIGHTING = re.sub(r" /\*.*?\*/", "", HtmlFormatter().get_style_defs(".highlight"))
STYLE = _HIGHLIGHTING + Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
INLINE_PICTURE = re.compile(r"(?<=\]\()data:(image/[\w+]+);base64,([\w+/=]+)")
PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/svg+xml")
# Authors lay out Markdown with these. Any other tag is shown as it was typed.
PLAIN_TAG = re.compile(r"&lt;(/?(?:br|sub|sup|b|i|u|kbd|details|summary)) ?/?&gt;")

_MATH_TAGS = """math mrow mi mn mo mtext mspace mstyle mpadded mphantom menclose mfrac msqrt mroot
msub msup msubsup munder mover munderover mtable mtr mtd"""
_MATH_ATTRIBUTES = """display displaystyle scriptlevel mathvariant stretchy fence form accent lspace
rspace minsize maxsize movablelimits linethickness columnalign width"""
_STYLE_PROPERTIES = """color background background-color border-left padding margin-top display gap
flex text-align font-weight white-space overflow-x"""


def _harmless(tag: str, attribute: str, value: str) -> str | None:
    if attribute == "src":
        return value if value.startswith("data:image/") else None
    if attribute == "href":
        return None if value.strip().lower().startswith("data:") else value
    if attribute == "style":  # a function could be url(), and an escape could spell it
        return None if re.search(r"\\|(?<!rgb)(?<!rgba)\(", value) else value
    if attribute == "class":  # tables and highlighting alone, so nothing poses as the page's own
        return value if re.fullmatch(r"dataframe|highlight|[a-z]\w?", value) else None
    return value


_clean = nh3.Cleaner(
    tags=(nh3.ALLOWED_TAGS - {"nav", "header", "footer", "map", "area"}) | {*_MATH_TAGS.split()},
    attributes={
        "*": {"class", "style", "colspan", "rowspan"},
        "a": {"href"},
        "ol": {"start"},
        "img": {"src", "alt"},
        **{tag: {*_MATH_ATTRIBUTES.split()} for tag in _MATH_TAGS.split()},
    },
    attribute_filter=_harmless,
    filter_style_properties={*_STYLE_PROPERTIES.split()},
    url_schemes={"http", "https", "mailto", "data"},
).clean


def page(title: str, body: str, style: str = "") -> str:
    """A whole page. `title` is text; `body` and `style` are the caller's own HTML and CSS."""
    title = " · ".join(dict.fromkeys([title, course_title()]))
    whole = PAGE.format(title=html.escape(title), style=STYLE + style, body=body)
    return _encodable(whole)


def text(words: str, longest: int = LONGEST_OUTPUT) -> str:
    """Preformatted text, such as what a cell printed."""
    if (surplus := len(words) - longest) > 0:
        half = longest // 2
        words = f"{words[:half]}\n[{surplus:,} characters are left out]\n{words[-half:]}"
    # As in a terminal, a carriage return starts its line afresh.
    lines = [line.rstrip("\r").rpartition("\r")[2] for line in strip_ansi(words).split("\n")]
    return "<pre>" + html.escape("\n".join(lines).rstrip()) + "</pre>"


def code(source: str) -> str:
    """Highlighted Python."""
    plain = len(source) > LONGEST_MARKUP
    shown = text(source) if plain else highlight(source, PythonLexer(), HtmlFormatter())
    return f'<div class="input">{shown}</div>'


def markdown(source: str, attachments: Mapping[str, Mapping[str, Any]] | None = None) -> str:
    """Markdown, with mathematics as MathML and the pictures that were pasted into its cell."""
    pictures = dict(attachments or {})

    def attach(picture: re.Match[str]) -> str:
        pictures[name := f"inline-{picture.start()}"] = {picture[1]: picture[2]}
        return f"attachment:{name}"

    source = INLINE_PICTURE.sub(attach, source)  # Colab pastes a picture into the text itself
    if len(source) > LONGEST_MARKDOWN:
        return text(source, LONGEST_MARKUP)
    rendered = MarkdownWithMath(renderer=_Renderer(pictures)).render(source)
    return f'<div class="prose">{_clean(_encodable(rendered))}</div>'


def outputs(saved: Iterable[Mapping[str, Any]]) -> str:
    """A code cell's outputs. An explorer is shown as its still, and progress bars are left out."""
    return "".join(f'<div class="output">{shown}</div>' for shown in map(_output, saved) if shown)


def cell(saved: Mapping[str, Any]) -> str:
    """Any cell of a notebook, with its outputs."""
    source = "".join(saved["source"])
    if saved["cell_type"] == "markdown":
        return markdown(source, saved.get("attachments"))
    if saved["cell_type"] == "code":
        return code(source) + outputs(saved.get("outputs", []))
    return text(source)


def _output(output: Mapping[str, Any]) -> str:
    if output["output_type"] == "stream":
        return text("".join(output["text"]))
    if output["output_type"] == "error":
        return text("\n".join(output["traceback"]) or f"{output['ename']}: {output['evalue']}")
    data = output.get("data", {})
    if address := _picture_address(data):
        # The box, ticked by a click on the picture, enlarges it with no script.
        return (
            '<label class="figure"><input type="checkbox" aria-label="Enlarge">'
            f'<img src="{html.escape(address)}" alt="A figure: see the text"></label>'
        )
    if "application/vnd.jupyter.widget-view+json" in data:
        return ""
    markup = "".join(data.get("text/html", ""))
    if len(markup) <= LONGEST_MARKUP and (cleaned := _clean(_encodable(markup)).strip()):
        return cleaned
    if source := data.get("text/markdown") or data.get("text/latex"):
        return markdown("".join(source))
    return text("".join(data["text/plain"])) if "text/plain" in data else ""


def _picture_address(data: Mapping[str, Any]) -> str | None:
    for kind in PICTURE_TYPES:
        if content := "".join(data.get(kind, "")):
            if content.lstrip().startswith("<"):  # SVG, whose scripts do not run in an <img>
                content = b64encode(content.encode(errors="replace")).decode()
            return f"data:{kind};base64,{''.join(content.split())}"
    return None


def _encodable(words: str) -> str:
    """JSON can hold half of a surrogate pair, and UTF-8 cannot."""
    return words.encode(errors="replace").decode()


class _Renderer(IPythonRenderer):
    def __init__(self, attachments: Mapping[str, Mapping[str, Any]]) -> None:
        super().__init__(exclude_anchor_links=True)
        self.pictures = {
            f"attachment:{name}": _picture_address(data) for name, data in attachments.items()
        }

    def inline_math(self, body: str) -> str:
        return mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return mathml(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return mathml(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")

    def inline_html(self, markup: str) -> str:
        return PLAIN_TAG.sub(r"<\1>", html.escape(markup))

    def block_html(self, markup: str) -> str:
        return self.inline_html(markup)

    def image(self, text: str, url: str, title: str | None = None) -> str:
        address = self.pictures.get(unquote(url)) or url
        if address.startswith("data:image/"):
            return f'<img src="{html.escape(address)}" alt="{html.escape(text)}">'
        return f"[a picture that is not in the notebook: {html.escape(url)}]"
