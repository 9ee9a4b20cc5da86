"""The links between labs follow the notebooks that are there, so a lab can be added or dropped."""

import re

from nbformat import NotebookNode

from labkit.worked import Lab, labs

LINK = re.compile(r"\[([^\]]*)\]\((\d\d_\w+\.ipynb)\)")


def relink(notebook: NotebookNode, lab: Lab) -> NotebookNode:
    """Point the last cell at the next lab, and take out the links to labs that are gone."""
    present = {each.path.name for each in labs()}

    def lists_a_dropped_lab(line: str) -> bool:
        first = LINK.match(line.removeprefix("| ")) if line.startswith("| ") else None
        return first is not None and first[2] not in present

    for cell in notebook.cells:
        if cell.cell_type == "markdown" and cell.source.startswith("**Next:**"):
            cell.source = _onward(lab)
        elif cell.cell_type == "markdown":
            text = "\n".join(row for row in cell.source.split("\n") if not lists_a_dropped_lab(row))
            cell.source = LINK.sub(lambda link: link[0 if link[2] in present else 1], text)
    return notebook


def _onward(lab: Lab) -> str:
    later = [each for each in labs() if each.number > lab.number]
    if not later:
        return "**Next:** this is the last lab."
    return f"**Next:** [{later[0].title}]({later[0].path.name})"
