"""`labkit demo`: each lab's explorers and their framing, served by Voilà."""

from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from labkit.course.files import notebook_bytes, write_whole
from labkit.course.servers import serve
from labkit.worked import Lab, find_lab, labs

STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
FOR_A_PROJECTOR = f"""
from IPython.display import HTML
from labkit.explorers.frame import Explorer

Explorer.dpi = 150
HTML({f"<style>{STYLE}</style>"!r})
"""
# Voilà's pages link to a style sheet on the internet, and would wait for it on a dead network.
LOCAL_ONLY = {
    "headers": {
        "Content-Security-Policy": "frame-ancestors 'self'; style-src 'self' 'unsafe-inline' blob:"
    }
}


def demo_notebook(lab: Lab) -> NotebookNode:
    worked = nbformat.read(lab.path, as_version=4)
    cells = [cell for cell in worked.cells if "demo" in cell.metadata.get("tags", [])]
    opening = [new_code_cell(FOR_A_PROJECTOR), new_markdown_cell(f"## {lab.title}")]
    return new_notebook(cells=opening + cells, metadata={**worked.metadata, "title": lab.title})


def open_demo(name: str | None) -> int:
    chosen = [find_lab(name)] if name else labs()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for lab in chosen:
            write_whole(folder / lab.path.name, notebook_bytes(demo_notebook(lab)))
        page = folder / chosen[0].path.name if name else folder
        return serve(
            "voila",
            str(page),
            "--Voila.ip=localhost",
            "--token",
            "--show_tracebacks=True",
            f"--Voila.tornado_settings={LOCAL_ONLY}",
        )
