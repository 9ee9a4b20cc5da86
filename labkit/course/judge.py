"""The one judge of a saved notebook, for `progress`, `report` and both ways of grading.

An exercise has the verdict that `check` gives when the notebook is run from the top. Marking adds
fresh cases, follows through, and forgives what does not make the work itself wrong.
"""

import json
import os
import re
import site
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Timer
from typing import IO, Any

import psutil
from nbformat import NotebookNode

from labkit.course.copies import course_text
from labkit.course.editions import edition_of, fingerprint
from labkit.course.running.jobs import (
    NOT_JUDGED,
    STATEMENTS_PER_NOTEBOOK,
    STATUSES,
    Job,
    Judgement,
    Verdict,
)
from labkit.course.running.sandbox import PACKAGE, SCRATCH, SUBMISSION, Sandbox
from labkit.worked import Lab

# Notebooks run side by side, a core each.
THREADS = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "TF_NUM_INTRAOP_THREADS"]
SETTINGS = dict.fromkeys(THREADS, "1") | {
    "JOBLIB_MULTIPROCESSING": "0",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
}
# The warden counts work. This much more time by the clock means that the warden itself is lost.
CLOCK_FACTOR, CLOCK_SECONDS = 3, 600
LONGEST_REPLY = 2**24

_running: set[subprocess.Popen[bytes]] = set()


def judge_notebook(
    notebook: NotebookNode,
    lab: Lab,
    *,
    marking: bool = False,
    assignments: bool | None = None,
    folder: Path | None = None,
) -> Judgement:
    """A verdict for each exercise, from running the notebook among copies of `folder`'s files."""
    job = job_for(notebook, lab, marking=marking, assignments=assignments, folder=folder)
    with judging([job]) as judgements:
        return next(judgements)


def job_for(
    notebook: NotebookNode,
    lab: Lab,
    *,
    marking: bool = False,
    assignments: bool | None = None,
    folder: Path | None = None,
) -> Job:
    """By default the assignment counts, unless the copy was made without it."""
    edition = edition_of(notebook, course_text(lab))
    given = {id: cell.lines for id, cell in edition.cells.items() if cell.role == "-"}
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    # An assignment's cell may well repeat one of ours word for word, so its id counts too.
    cells = [(c.source, given.get(c.id) == fingerprint(c.source)) for c in code]
    if not any(ours for _, ours in cells):  # some editors drop the ids
        cells = [(source, fingerprint(source) in given.values()) for source, _ in cells]
    counted = edition.assignments if assignments is None else assignments
    names = [name for name in lab.solutions if counted or name not in lab.assignment]
    place = str(folder.resolve()) if folder else None
    return Job(lab.number, names, cells, marking, place)


def absent_from(notebook: NotebookNode, names: list[str]) -> list[str]:
    """The exercises of which a notebook has no trace, as in a copy of an earlier text."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    return [name for name in names if not re.search(rf"\b{name}\b", code)]


@contextmanager
def judging(jobs: Sequence[Job], sandbox: Sandbox | None = None) -> Iterator[Iterator[Judgement]]:
    """Start on the jobs at once. They run in turn, and share their imports and any sandbox."""
    with TemporaryDirectory(prefix="labkit-", ignore_cleanup_errors=True) as scratch:
        command = [sys.executable, "-P", "-m", "labkit.course.running.warden"]
        search = os.pathsep.join(filter(None, [str(PACKAGE.parent), os.environ.get("PYTHONPATH")]))
        settings = {**os.environ, "IPYTHONDIR": scratch, "KERAS_HOME": scratch}
        if sandbox:
            command = [*sandbox.command(jobs[0].folder), *command]
            jobs = [replace(job, folder=job.folder and SUBMISSION) for job in jobs]
            settings = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
            settings |= {"HOME": SCRATCH, "TMPDIR": SCRATCH}
            settings["PYTHONUSERBASE"] = site.getuserbase()
        settings |= SETTINGS | {"PYTHONPATH": search}
        with TemporaryFile() as orders, TemporaryFile() as errors:
            orders.write(json.dumps([asdict(job) for job in jobs]).encode())
            orders.seek(0)
            warden = subprocess.Popen(
                command,
                cwd=scratch,
                env=settings,
                stdin=orders,
                stdout=subprocess.PIPE,
                stderr=errors,
            )
            _running.add(warden)
            try:
                yield (_reply(warden, job) or _failure(job, errors) for job in jobs)
            finally:
                _stop(warden)
                warden.communicate()
                _running.discard(warden)


def stop_all() -> None:
    """For a Ctrl+C, which reaches only the main thread."""
    for warden in list(_running):
        _stop(warden)


def _stop(warden: subprocess.Popen[bytes]) -> None:
    with suppress(psutil.Error):
        for child in psutil.Process(warden.pid).children() if warden.poll() is None else ():
            child.kill()
    warden.kill()


def _reply(warden: subprocess.Popen[bytes], job: Job) -> Judgement | None:
    patience = CLOCK_SECONDS + CLOCK_FACTOR * STATEMENTS_PER_NOTEBOOK * job.seconds
    timer = Timer(patience, _stop, [warden])
    timer.daemon = True
    timer.start()
    try:
        assert warden.stdout
        return judgement_from(json.loads(warden.stdout.readline(LONGEST_REPLY)), job.names)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
    finally:
        timer.cancel()


def judgement_from(saved: dict[str, Any], names: list[str]) -> Judgement:
    """From JSON that a student's code may have had a hand in."""
    verdicts = {
        name: Verdict(**{key: str(text) for key, text in saved["verdicts"][name].items()})
        for name in names
    }
    if not all(verdict.status in STATUSES for verdict in verdicts.values()):
        raise ValueError("unknown status")
    return Judgement(verdicts, [str(note) for note in saved["notes"]])


def _failure(job: Job, errors: IO[bytes]) -> Judgement:
    errors.seek(0)
    cause = errors.read().decode(errors="replace").strip().rpartition("\n")[2][:300]
    verdict = Verdict(NOT_JUDGED, f"The judging process ended early. {cause}".strip())
    return Judgement(dict.fromkeys(job.names, verdict))
