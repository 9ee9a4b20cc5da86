"""How long a user waits: for the command line, each notebook and the slowest explorer frame."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from statistics import median
from timeit import repeat

import nbformat

from benchmarks.races.explorers import nudger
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


def slowest_frame(lab: Lab) -> tuple[float, str]:
    """The longest wait after moving any control of the lab's explorers, and that control."""
    return max(
        (seconds(nudge, 6), name)
        for make in explorers_of(lab)
        for name, control in make().controls.items()
        if (nudge := nudger(control))
    )


def report() -> None:
    print("| Command | Time |\n|---|---|")
    for name, arguments in COMMANDS.items():
        run = partial(subprocess.run, [sys.executable, *arguments], capture_output=True, check=True)
        print(f"| `{name}` | {seconds(run, 5):.2f} s |")
    print("\n| Notebook | Run All | Slowest frame |\n|---|---|---|")
    total = 0.0
    for lab in labs():
        total += (run_time := seconds(partial(execute, nbformat.read(lab.path, as_version=4)), 1))
        frame, control = slowest_frame(lab)
        print(f"| {lab.title} | {run_time:.1f} s | {frame * 1000:.0f} ms ({control}) |", flush=True)
    print(f"| all | {total:.0f} s | |")
