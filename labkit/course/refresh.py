"""Run the worked notebooks and store their outputs: `make notebooks`."""

import sys
import time
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from labkit.course.grading_metadata import add_grading_metadata
from labkit.course.links import relink
from labkit.worked import Lab, find_lab, labs

KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
WIDGET = "application/vnd.jupyter.widget-view+json"


def execute(notebook: NotebookNode) -> None:
    """Run every cell in a fresh kernel and an empty folder."""
    with TemporaryDirectory() as folder:
        NotebookClient(
            notebook,
            kernel_name=KERNEL["name"],
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            resources={"metadata": {"path": folder}},
        ).execute()


def refresh(lab: Lab) -> None:
    path = lab.path
    notebook = relink(nbformat.read(path, as_version=4), lab)
    add_grading_metadata(notebook)
    nbformat.write(notebook, path)  # the checks read their solutions, and checksums, from the file
    execute(notebook)
    notebook.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            # A stored widget has no kernel behind it; without this entry its still is shown.
            output.get("data", {}).pop(WIDGET, None)
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for lab in [find_lab(name) for name in sys.argv[1:]] or labs():
        start = time.perf_counter()
        refresh(lab)
        print(f"{lab.path.name:34} {time.perf_counter() - start:5.1f} s", flush=True)
