"""Marking a class of 30 on lab 01 with its assignment, beside nbgrader as it comes."""

import csv
import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.race import Race
from labkit.course.editions import role
from labkit.course.files import notebook_bytes, read_notebook, write_whole
from labkit.course.grading import CONFIG, CONFIG_FILE, lay_out_course
from labkit.worked import SOLUTION, find_lab

LAB, STUDENTS = find_lab("01"), 30
SLIPS = {
    "slope_through_origin": "def slope_through_origin(x, y):\n    return (x @ y) / (y @ y)",
    "fit_line": "def fit_line(x, y):\n    return np.polyfit(x, y, 1)",
}


def run(course: Path, *command: str) -> None:
    # As in an active environment: nbgrader looks for alembic on the path.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    settings = os.environ | {"PATH": path}
    subprocess.run(
        [sys.executable, "-m", *command], cwd=course, env=settings, check=True, capture_output=True
    )


def hand_in(course: Path, students: int) -> None:
    """Of every five, three are right, one has a slip, and one has left the assignment undone."""
    lay_out_course(course)
    write_whole(course / CONFIG_FILE, CONFIG)  # without labkit's steps, which call labkit's judge
    run(course, "nbgrader", "generate_assignment", "lab01")
    for number in range(students):
        written = {name: SOLUTION.sub(r"\2", source) for name, source in LAB.solutions.items()}
        if number % 5 == 3:
            name = list(SLIPS)[number % 2]
            written[name] = SLIPS[name]
        elif number % 5 == 4:
            written = {name: written[name] for name in written if name not in LAB.assignment}
        notebook = read_notebook(course / "release" / "lab01" / LAB.path.name)
        for cell in notebook.cells:
            cell.source = written.get(role(cell), cell.source)
        folder = course / "submitted" / f"student{number:03}" / "lab01"
        write_whole(folder / LAB.path.name, notebook_bytes(notebook))


def points(table: Path, student: str, score: str) -> dict[str, float]:
    with table.open(encoding="utf-8-sig", newline="") as file:
        return {row[student]: float(row[score]) for row in csv.DictReader(file)}


def by_labkit(course: Path) -> dict[str, float]:
    shutil.rmtree(course / "marks", ignore_errors=True)  # or it would remember the verdicts
    run(course, "labkit", "grade", "submitted", "--out", "marks", "--trust")
    return points(course / "marks" / "marks.csv", "student", "points")


def by_nbgrader(course: Path) -> dict[str, float]:
    for step in ("autograde", "generate_feedback"):
        run(course, "nbgrader", step, "lab01", "--force")
    run(course, "nbgrader", "export")
    return points(course / "grades.csv", "student_id", "score")


def races() -> Iterator[Race]:
    with TemporaryDirectory() as folder:
        hand_in(course := Path(folder), STUDENTS)
        yield Race(
            f"Marks and feedback for {STUDENTS} students, lab 01",
            lambda: by_labkit(course),
            {"nbgrader": lambda: by_nbgrader(course)},
            agree=dict.__eq__,
            target=5,
        )
