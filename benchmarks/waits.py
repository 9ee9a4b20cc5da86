"""How long a user waits: for the command line, each notebook and the slowest explorer frame."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from statistics import median
from timeit import repeat

import nbformat

from benchmarks.races.explorers import nudger
from benchmarks.tables import duration, line, table
from labkit.course.refresh import execute
from labkit.explorers.catalogue import explorers_of
from labkit.worked import Lab, labs

COMMANDS = {
    "import labkit": ["-c", "import labkit"],
    "from labkit import KMeans": ["-c", "from labkit import KMeans"],
    "labkit --help": ["-m", "labkit", "--help"],
}


def seconds(work: Callable[[], object], times: int) -> float:
    return median(repeat(work, number=1, repeat=times))


def slowest_frame(lab: Lab) -> str:
    """The longest wait after moving any control of the lab's explorers."""
    controls = (control for make in explorers_of(lab) for control in make().controls.values())
    waits = [seconds(nudge, 3) for nudge in filter(None, map(nudger, controls))]
    return duration(max(waits)) if waits else ""


def report(word: str) -> str:
    rows, total = [], 0.0
    for lab in (each for each in labs() if word in each.title):
        total += (run_time := seconds(partial(execute, nbformat.read(lab.path, as_version=4)), 1))
        rows.append(line(lab.title, duration(run_time), slowest_frame(lab)))
        print(rows[-1], flush=True)
    notebooks = table(
        ("Lab", "Run All", "Slowest frame"), [*rows, line("All", f"{total:.0f} s", "")]
    )
    run = partial(subprocess.run, capture_output=True, check=True)
    commands = [
        line(f"`{name}`", duration(seconds(partial(run, [sys.executable, *arguments]), 3)))
        for name, arguments in COMMANDS.items()
    ]
    return f"## Waits\n\n{notebooks}\n\n{table(('Command', 'Time'), commands)}"
