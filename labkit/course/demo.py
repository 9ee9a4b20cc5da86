"""`labkit demo`: each of a lab's explorers on a screen of its own, served by Voilà."""

import html
import webbrowser
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import nbformat
from jupyter_server.base.handlers import JupyterHandler
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from tornado.web import authenticated
from voila.app import Voila

from labkit.course import rendering
from labkit.paths import course_title
from labkit.worked import Lab, find_lab, labs

STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
FOR_A_PROJECTOR = f"""
import IPython.display
from labkit.explorers.frame import Explorer

Explorer.dpi = 150
IPython.display.HTML({f"<style>{STYLE}</style>"!r})
"""
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
LIST_STYLE = """
body { max-width: none; padding: 0 6vw; font-size: max(17px, min(2vw, 3.6vh)); }
ul { padding: 0; list-style: none; columns: 20em; line-height: 2; }
"""
# Voilà's pages link to a style sheet on the internet, and would wait for it on a dead network.
LOCAL_ONLY = {
    "headers": {
        "Content-Security-Policy": "frame-ancestors 'self'; style-src 'self' 'unsafe-inline' blob:"
    }
}


def demo_notebook(lab: Lab) -> NotebookNode:
    """The cells tagged `demo`. Text joins the cell after it, so that both can share a screen."""
    cells, framing = [new_code_cell(FOR_A_PROJECTOR)], ""
    for cell in _demo_cells(lab):
        if cell.cell_type == "markdown":
            framing += rendering.markdown(cell.source, cell.get("attachments"))
        else:
            cells.append(new_code_cell(_showing(framing, lab) + cell.source))
            framing = ""
    cells.append(new_code_cell(_showing(framing, lab)))
    return new_notebook(cells=cells, metadata={"title": lab.title, "kernelspec": KERNEL})


def _showing(framing: str, lab: Lab) -> str:
    heading = f'<div class="labkit-framing"><header>{html.escape(lab.title)}</header>'
    markup = f"{heading}{framing}</div>"
    return f"IPython.display.display_html({markup!r}, raw=True)\n" if framing else ""


def _demo_cells(lab: Lab) -> list[NotebookNode]:
    cells = nbformat.read(lab.path, as_version=4).cells
    return [cell for cell in cells if "demo" in cell.metadata.get("tags", [])]


class _ListOfLabs(JupyterHandler):
    def initialize(self, shown: list[Lab]) -> None:
        self.shown = shown

    @authenticated
    def get(self) -> None:
        items = "".join(
            f'<li><a href="voila/render/{lab.path.name}">{html.escape(lab.title)}</a></li>'
            for lab in self.shown
        )
        body = f"<h1>{html.escape(course_title())}</h1><ul>{items}</ul>"
        self.finish(rendering.page(course_title(), body, LIST_STYLE))


class LectureServer(Voila):
    shown: list[Lab]

    def init_handlers(self) -> list:
        front = [] if self.notebook_path else [("/", _ListOfLabs, {"shown": self.shown})]
        return [*front, *super().init_handlers()]

    def launch_browser(self) -> None:
        """Voilà would leave out the token. It goes by a private file, as arguments are public."""
        address = html.escape(f"{self.connection_url}?token={self.identity_provider.token}")
        doorway = Path(self.connection_dir, "open.html")
        doorway.write_text(f'<meta http-equiv="refresh" content="0;url={address}">', "utf-8")
        Thread(target=webbrowser.open, args=[doorway.as_uri()], daemon=True).start()


def open_demo(name: str | None) -> int:
    server = LectureServer(tornado_settings=LOCAL_ONLY)
    server.shown = [find_lab(name)] if name else list(filter(_demo_cells, labs()))
    with TemporaryDirectory() as scratch:
        for lab in server.shown:
            nbformat.write(demo_notebook(lab), Path(scratch, lab.path.name))
        page = Path(scratch, server.shown[0].path.name if name else "")
        server.initialize([str(page), "--Voila.ip=localhost", "--token", "--show_tracebacks=True"])
        server.start()
    return 0
