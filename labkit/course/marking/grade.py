"""Marking a whole class, and writing what came of it."""

import json
import os
import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import psutil
from tqdm import tqdm

from labkit.course.files import write_whole
from labkit.course.finding import BACKUP_FOLDER
from labkit.course.judge import stop_all
from labkit.course.marking import sheets
from labkit.course.marking.class_page import class_page, without_assignment
from labkit.course.marking.downloads import files_in
from labkit.course.marking.pages import counted, feedback_page, page_names
from labkit.course.marking.students import Upload, by_student
from labkit.course.marking.work import Settings, Work, mark_student
from labkit.course.running.jobs import MEGABYTES, SECONDS
from labkit.course.running.sandbox import Sandbox
from labkit.worked import Lab, find_lab, labs

STATE_FOLDER, FEEDBACK_FOLDER, CLASS_PAGE = ".labkit", "feedback", "class.html"
USUAL_BYTES = 2**30  # what a notebook takes with TensorFlow loaded


def grade(
    download: Path,
    out: Path,
    *,
    only: Sequence[str] = (),
    assignments: bool = True,
    trust: bool = False,
    seconds: float = SECONDS,
    megabytes: int = MEGABYTES,
) -> str:
    """Mark the download into `out`, and say how it went. `only` names the labs that were set."""
    if out.resolve() == download.resolve() or out.is_file():
        raise ValueError(f"--out needs a folder of its own, and {out} is not one.")
    named = {lab.number: lab for lab in map(find_lab, only)}
    sandbox, warning = _sandbox([download, out], trust)
    sheets.read_sheet(out / "answers.csv")  # a slip in it is better found before the wait
    wanted = [lab for lab in labs() if lab.number in named or not named]
    settings = Settings(sandbox, wanted, assignments, seconds, megabytes, out / STATE_FOLDER)
    with files_in(download, leaving=out) as files:
        if not any(file.has_suffix(".ipynb", ".zip") for file in files):
            raise ValueError(f"{download} holds no notebooks.")
        out.mkdir(parents=True, exist_ok=True)  # the sandbox can hide only what is there
        name = download.resolve().name.removesuffix(".zip")
        works = _of_set_labs(_mark_all(by_student(files, name), settings), named)
    return "\n".join(filter(None, [warning, *_write(works, out)]))


def _sandbox(hidden: list[Path], trust: bool) -> tuple[Sandbox | None, str]:
    sandbox = Sandbox(hidden)
    if not (cause := sandbox.why_not()):
        return sandbox, ""
    if not trust:
        raise ValueError(
            f"There is no sandbox: {cause}.\nStudents' code could read and change your files, and "
            "use your network. To run it all the same, add --trust."
        )
    return None, f"The code ran with no sandbox: {cause}."


def _mark_all(students: dict[str, list[Upload]], settings: Settings) -> list[Work]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    room = psutil.virtual_memory().available // USUAL_BYTES
    with ThreadPoolExecutor(max(1, min(cores or 1, room))) as pool:
        futures = [pool.submit(_mark_one, *student, settings) for student in students.items()]
        try:
            for future in tqdm(as_completed(futures), "Marking", len(futures), unit="student"):
                future.result()
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            while not all(future.done() for future in futures):
                stop_all()
                time.sleep(0.05)
            raise
    return [work for future in futures for work in future.result()]


def _mark_one(student: str, uploads: list[Upload], settings: Settings) -> list[Work]:
    try:
        return mark_student(student, uploads, settings)
    except OSError:  # the lecturer's disk, and not the student's work
        raise
    except Exception as error:
        return [Work(student, None, [f"the files could not be taken in ({error!r:.200})"])]


def _of_set_labs(works: list[Work], named: dict[str, Lab]) -> list[Work]:
    """A repository may hold the whole course, of which the class has done one lab."""
    begun = named or {w.lab.number: w.lab for w in works if w.lab and not w.is_untouched}
    kept = [work for work in works if not work.lab or work.lab.number in begun]
    marked = {work.student for work in kept}
    kept += [work for work in works if work.student not in marked]
    for work in kept:
        if not work.lab and len(begun) == 1:
            (work.lab,) = begun.values()
    return sorted(kept, key=lambda work: work.student.casefold())


def _write(works: list[Work], out: Path) -> list[str]:
    # Read again, since a marker may have saved it while the notebooks ran.
    tables = {"answers.csv": sheets.answers_table(works, sheets.read_sheet(out / "answers.csv"))}
    tables["marks.csv"] = sheets.marks_table(works)
    tables["exercises.csv"] = sheets.exercises_table(works)
    by_name = defaultdict(list)
    for work in works:
        by_name[work.student].append(work)
    remarks = _write_tables(tables, out, list(by_name))
    addresses = {name: f"{FEEDBACK_FOLDER}/{page}" for name, page in page_names(by_name).items()}
    for student, its in by_name.items():
        write_whole(out / addresses[student], feedback_page(student, its))
    write_whole(out / CLASS_PAGE, class_page(works, addresses))

    without, unmarked = sum(w.points is None for w in works), sum(w.unmarked for w in works)
    marked = counted(len(works) - without, "notebook")
    return [
        f"Marked {marked} of {counted(len(by_name), 'student')}: {out / 'marks.csv'}",
        f"Without a mark: {without}. The notes there say why." if without else "",
        without_assignment(works),
        f"Written answers to mark: {unmarked}. Type the marks in {out / 'answers.csv'}, and run "
        "this again." * bool(unmarked),
        *remarks,
        f"Open {out / CLASS_PAGE} for the class's mistakes.",
        f"Each student's page is in {out / FEEDBACK_FOLDER}.",
    ]


def _write_tables(tables: dict[str, str], out: Path, students: list[str]) -> list[str]:
    """Keep a copy of each table that somebody has edited, or that loses students."""
    record, last = out / STATE_FOLDER / "written.json", {}
    with suppress(OSError, ValueError):
        last = json.loads(record.read_bytes())
    gone = set(last.get("students", [])) - set(students)
    backups = out / BACKUP_FOLDER / time.strftime("%Y-%m-%d_%H%M%S")
    remarks = []
    for name, text in tables.items():
        path = out / name
        old = path.read_bytes() if path.exists() else None
        if old is not None and (gone or _digest(old) != last.get(name)):
            copy = backups / name
            if not write_whole(copy, old, replace=False):
                write_whole(copy := copy.with_stem(f"{copy.stem}-{_digest(old)[:8]}"), old)
            if name == "marks.csv":
                why = f"had {counted(len(gone), 'student')} who are not in this download"
                remarks.append(f"{name} {why if gone else 'had been edited'}. It is kept as {copy}")
        write_whole(path, text)
    written = {name: _digest((out / name).read_bytes()) for name in tables}
    write_whole(record, json.dumps(written | {"students": students}))
    return remarks


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()
