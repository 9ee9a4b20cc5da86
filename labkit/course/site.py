"""`make site`: the worked course as static pages that need no script and no network."""

import html
import re
import sys
from pathlib import Path

import nbformat
from latex2mathml.converter import convert
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments.formatters import HtmlFormatter

from labkit.worked import SOLUTION, Lab, labs

PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="style.css">
{navigation}<main>{body}</main>{navigation}
</html>
"""
INTRODUCTION = """# labkit: a machine-learning lab course

These are the worked labs, with every solution and a still of each explorer. To write the
exercises yourself and move the explorers, run `make lab` in a copy of the course.
"""


def _mathml(latex: str, display: str) -> str:
    # Without the braces, the converter asks for bold in a way that Chromium ignores.
    return convert(re.sub(r"\\mathbf (\w)", r"\\mathbf{\1}", latex), display=display)


class _Renderer(IPythonRenderer):
    """Markdown with mathematics as MathML, which browsers draw by themselves."""

    def inline_math(self, body: str) -> str:
        return _mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return _mathml(body, "block")


def _from_markdown(source: str) -> str:
    source = re.sub(r"\]\((\w+)\.ipynb\)", r"](\1.html)", source)
    return MarkdownWithMath(renderer=_Renderer(escape=False, exclude_anchor_links=True)).render(
        source
    )


def _lesson(lab: Lab) -> str:
    notebook = nbformat.read(lab.path, as_version=4)
    for cell in notebook.cells:
        cell.source = SOLUTION.sub(r"\2", cell.source).rstrip()
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if not _is_progress_bar(output)]
    exporter = HTMLExporter(
        template_name="basic",
        filters={"markdown2html": _from_markdown},
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )
    exporter.log.setLevel("ERROR")  # it counts the pictures without alternative text
    body = exporter.from_notebook_node(notebook)[0]
    return body.replace("No description has been provided for this image", "A figure: see the text")


def _is_progress_bar(output: nbformat.NotebookNode) -> bool:
    return "0%|" in output.get("data", {}).get("text/plain", "")


def _index() -> str:
    rows = []
    for lab in labs():
        time = re.findall(r"\*\*Time:\*\* about ([^.]+)", lab.text[0])[0]
        rows.append(f"| [{lab.title}]({lab.path.name}) | {time} | {len(lab.solutions)} |")
    return _from_markdown(
        "\n".join([INTRODUCTION, "| Lab | Time | Exercises |\n|---|---|---|", *rows])
    )


def _link(lab: Lab | None, pattern: str, relation: str) -> str:
    if lab is None:
        return "<span></span>"
    text = pattern.format(html.escape(lab.title))
    return f'<a rel="{relation}" href="{lab.path.stem}.html">{text}</a>'


def build_site(folder: Path) -> None:
    style = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    files = {
        "style.css": HtmlFormatter().get_style_defs(".highlight") + "\n" + style,
        "index.html": PAGE.format(title="labkit", navigation="", body=_index()),
    }
    for previous, lab, following in zip([None, *labs()], labs(), [*labs()[1:], None]):
        back, on = _link(previous, "← {}", "prev"), _link(following, "{} →", "next")
        navigation = f'<nav>{back}<a href="index.html">All labs</a>{on}</nav>'
        files[f"{lab.path.stem}.html"] = PAGE.format(
            title=html.escape(lab.title), navigation=navigation, body=_lesson(lab)
        )
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    build_site(Path(sys.argv[1]))
    print(f"Open {Path(sys.argv[1], 'index.html')}")
