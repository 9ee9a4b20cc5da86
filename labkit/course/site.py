"""`make site`: the worked course as static pages that need no script and no network."""

import html
import re
import sys
from pathlib import Path

import nbformat

from labkit.course import rendering
from labkit.course.links import LINK, relink
from labkit.paths import course_title
from labkit.worked import SOLUTION, Lab, labs

INTRODUCTION = """These are the worked labs, with every solution and a still of each explorer.
To write the exercises yourself and move the explorers, run `make lab` in a copy of the course.
"""


def _lesson(lab: Lab) -> str:
    cells = relink(nbformat.read(lab.path, as_version=4), lab).cells
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = LINK.sub(lambda link: link[0].replace(".ipynb", ".html"), cell.source)
        else:
            cell.source = SOLUTION.sub(r"\2", cell.source).rstrip()
    return "\n".join(map(rendering.cell, cells))


def _index() -> str:
    lines = [INTRODUCTION, "| Lab | Time | Exercises |", "|---|---|---|"]
    for lab in labs():
        time = "".join(re.findall(r"\*\*Time:\*\* about (.+?)(?:\.\s|\.?$)", lab.text[0], re.M))
        lines.append(f"| [{lab.title}]({lab.path.stem}.html) | {time} | {len(lab.solutions)} |")
    return f"<h1>{html.escape(course_title())}</h1>" + rendering.markdown("\n".join(lines))


def _link(lab: Lab | None, pattern: str, relation: str) -> str:
    if lab is None:
        return "<span></span>"
    text = pattern.format(html.escape(lab.title))
    return f'<a rel="{relation}" href="{lab.path.stem}.html">{text}</a>'


def build_site(folder: Path) -> None:
    pages = {"index": rendering.page(course_title(), f"<main>{_index()}</main>")}
    for previous, lab, following in zip([None, *labs()], labs(), [*labs()[1:], None]):
        back, on = _link(previous, "← {}", "prev"), _link(following, "{} →", "next")
        navigation = f'<nav>{back}<a href="index.html">All labs</a>{on}</nav>'
        body = f"{navigation}<main>{_lesson(lab)}</main>{navigation}"
        pages[lab.path.stem] = rendering.page(lab.title, body)
    folder.mkdir(parents=True, exist_ok=True)
    for name, page in pages.items():
        (folder / f"{name}.html").write_text(page, encoding="utf-8")


if __name__ == "__main__":
    build_site(Path(sys.argv[1]))
    print(f"Open {Path(sys.argv[1], 'index.html')}")
