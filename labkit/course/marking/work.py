"""Marking one student's work: the verdicts, and the written answers for a person to mark."""

import json
import re
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from labkit.course import rendering
from labkit.course.files import Unreadable, write_whole
from labkit.course.judge import absent_from, job_for, judgement_from, judging
from labkit.course.marking.attempts import Attempt, HandedIn, latest, sort_through
from labkit.course.marking.students import Upload
from labkit.course.merged import QUESTION
from labkit.course.running.guard import MOST_BYTES, MOST_FILES
from labkit.course.running.jobs import NOT_ATTEMPTED, NOT_JUDGED, PASSED, Job, Judgement, Verdict
from labkit.course.running.sandbox import PACKAGE, Sandbox
from labkit.paths import CHECKS
from labkit.worked import Lab, labs, rubric_in

LONGEST_ANSWER = 30_000  # characters, which is about all that a spreadsheet's cell holds
LONGEST_OUTPUTS = 10**6


@dataclass(frozen=True)
class Settings:
    sandbox: Sandbox | None
    labs: list[Lab]
    assignments: bool
    seconds: float
    megabytes: int
    memory: Path
    """Where judgements are kept, so that unchanged work is not run again."""


@dataclass
class Written:
    """A written answer, and the mark once somebody has typed one."""

    number: str
    question: str
    good: str
    text: str
    out_of: float
    mark: float | None = None
    comment: str = ""


@dataclass
class Work:
    """One row of the marks. Without verdicts, it is work that could not be read."""

    student: str
    lab: Lab | None
    notes: list[str]
    file: str = ""
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    answers: list[Written] = field(default_factory=list)
    outputs: dict[str, str] = field(default_factory=dict)
    """The assignment's tables and figures as they were saved, in HTML."""
    is_untouched: bool = False
    lacks_assignment: bool = False

    @property
    def exercise_points(self) -> dict[str, float]:
        return {name: points_of(self.lab)[f"check-{name}"] for name in self.verdicts}

    @property
    def points(self) -> float | None:
        statuses = {name: verdict.status for name, verdict in self.verdicts.items()}
        if not self.file or NOT_JUDGED in statuses.values():
            return None
        earned = [
            points for name, points in self.exercise_points.items() if statuses[name] == PASSED
        ]
        return sum(earned) + sum(answer.mark or 0 for answer in self.answers)

    @property
    def out_of(self) -> float | None:
        possible = [*self.exercise_points.values(), *(answer.out_of for answer in self.answers)]
        return sum(possible) if self.file else None

    @property
    def unmarked(self) -> int:
        return sum(answer.mark is None and bool(answer.text) for answer in self.answers)


def points_of(lab: Lab | None) -> dict[str, float]:
    """The points in the worked notebook, by nbgrader's name for each cell."""
    marked = [cell.metadata.get("nbgrader", {}) for cell in (lab.cells if lab else [])]
    return {each["grade_id"]: each["points"] for each in marked if "points" in each}


def mark_student(student: str, uploads: list[Upload], settings: Settings) -> list[Work]:
    handed = sort_through(uploads)
    # The problem with a file that bears a lab's name belongs to that lab alone.
    named = {lab.number: [p for p in handed.problems if lab.path.stem in p] for lab in labs()}
    general = [p for p in handed.problems if not any(p in its for its in named.values())]
    works = []
    for lab in settings.labs:
        attempts = handed.attempts[lab.number]
        if named[lab.number] and all(attempt.is_untouched for attempt in attempts):
            works.append(Work(student, lab, named[lab.number] + general))
        elif attempts:
            works.append(work := _work(student, handed, attempts, settings))
            work.notes += named[lab.number] + general
        elif lab.number in handed.worked:
            note = "there is only the course's worked notebook, with its solutions"
            works.append(Work(student, lab, [note, *general], is_untouched=True))
    if general and all(work.is_untouched for work in works):  # the work is in the unread file
        return [Work(student, None, general)]
    return works or [Work(student, None, ["there is no notebook of the labs being marked"])]


def _work(student: str, handed: HandedIn, attempts: list[Attempt], settings: Settings) -> Work:
    attempt = latest(attempts)
    lab, edition, name = attempt.lab, attempt.merged.edition, attempt.upload.own_name
    # What counts is the lecturer's choice. Nothing in a student's file can lower `out_of`.
    job = job_for(attempt.notebook, lab, marking=True, assignments=settings.assignments)
    job = replace(job, seconds=settings.seconds, megabytes=settings.megabytes)
    if attempt.is_untouched or not job.names:
        judgement = Judgement(dict.fromkeys(job.names, Verdict(NOT_ATTEMPTED)))
    else:
        judgement = _judgement(student, job, handed, attempt, settings)

    absent = absent_from(attempt.notebook, job.names)
    lacks_assignment = bool(lab.assignment) and set(lab.assignment) <= set(absent)
    lacks = [f"`{name}`" for name in absent if not (lacks_assignment and name in lab.assignment)]
    lacks += ["the assignment"] * lacks_assignment
    answers = list(_answers(attempt, settings.assignments))
    has_loose_text = bool(attempt.own_text) and not all(answer.text for answer in answers)
    remarks = {
        "late": attempt.upload.late,
        f"marked {name}, the latest of {len(attempts)} attempts": len(attempts) > 1,
        "it began as the course's worked notebook, with its solutions": edition.solved,
        "the notebook is as it was handed out": attempt.is_untouched,
        f"the notebook lacks {', '.join(lacks)}, and so the points for that": bool(lacks),
        "it is a notebook of their own, whose text may hold answers that were not found": (
            has_loose_text and not attempt.is_copy
        ),
    }
    notes = [remark for remark, holds in remarks.items() if holds] + judgement.notes
    causes = (v.mistake for v in judgement.verdicts.values() if v.status == NOT_JUDGED)
    notes += [f"not all of it could be judged: {cause}" for cause in dict.fromkeys(causes)]
    return Work(
        student,
        lab,
        notes,
        name,
        judgement.verdicts,
        answers,
        _saved_outputs(attempt),
        attempt.is_untouched,
        lacks_assignment,
    )


def _judgement(
    student: str, job: Job, handed: HandedIn, attempt: Attempt, settings: Settings
) -> Judgement:
    state = sha256(_course_state() + json.dumps([student, asdict(job)]).encode())
    with TemporaryDirectory(prefix="labkit-") as scratch:
        (folder := Path(scratch, "files")).mkdir()
        room = MOST_BYTES
        for parts, file in sorted(handed.beside(attempt), key=lambda p: p[1].size)[:MOST_FILES]:
            path = folder.joinpath(*parts)
            if (room := room - file.size) >= 0 and folder in path.resolve().parents:
                with suppress(Unreadable, OSError):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(content := file.read())
                    state.update(repr(parts).encode() + content)
        remembered = settings.memory / f"{state.hexdigest()[:32]}.json"
        with suppress(OSError, ValueError, LookupError):
            return judgement_from(json.loads(remembered.read_bytes()), job.names)
        with judging([replace(job, folder=str(folder))], settings.sandbox) as judgements:
            judgement = next(judgements)
    if all(verdict.status != NOT_JUDGED for verdict in judgement.verdicts.values()):
        write_whole(remembered, json.dumps(asdict(judgement)))
    return judgement


@cache
def _course_state() -> bytes:
    """Whatever a verdict rests on besides the work: the course, labkit, and what is installed."""
    sources = [*PACKAGE.rglob("*.py"), *CHECKS.glob("*.py"), *(lab.path for lab in labs())]
    installed = sorted(path.name for path in Path(sysconfig.get_path("purelib")).glob("*-info"))
    return sha256(
        b"".join(map(Path.read_bytes, sorted(sources))) + repr(installed).encode()
    ).digest()


def _answers(attempt: Attempt, assignments: bool) -> Iterator[Written]:
    """Every question that counts, whether or not this copy has it."""
    lab, found = attempt.lab, attempt.merged.answers
    for number, model in lab.answers.items():
        asked = lab.questions.get(number, "")
        if rubric_in(asked) and not assignments:
            continue
        question, _, rubric = asked.partition("**Rubric**")
        good = (rubric and f"Rubric, a point for each:\n{rubric.strip()}\n\n") + model
        its = [answer for answer in found if answer.number == number and answer.text]
        answer = max(its, key=lambda answer: answer.current, default=None)
        if answer and not answer.current:
            question = answer.question.partition("**Rubric**")[0]
            good = f"An earlier text asked this. For today's question {number}:\n\n{good}"
        below, labelled = answer.text if answer else "", _labelled(attempt, number)
        text = (below or labelled if attempt.is_copy else labelled or below)[:LONGEST_ANSWER]
        out_of = points_of(lab)[f"answer-{number.replace('.', '-')}"]
        yield Written(number, QUESTION.sub("", question, 1).strip(), good, text, out_of)


def _labelled(attempt: Attempt, number: str) -> str:
    """An answer away from its question, as in a fresh notebook: from "Q2.1" to the next label."""
    label = r"(?im)^[#*_> ]{0,9}(?:question|answer|q|a)\W{0,3}(\d+\.\d+)\b[.:)* ]*"
    pieces = re.split(label, "\n\n".join(attempt.own_text))
    texts = (text.strip() for its, text in zip(pieces[1::2], pieces[2::2]) if its == number)
    return "\n\n".join(filter(None, texts))


def _saved_outputs(attempt: Attempt) -> dict[str, str]:
    shown = {}
    for placed in attempt.merged.cells:
        if placed.exercise in attempt.lab.assignment:
            with suppress(LookupError, TypeError, AttributeError):  # outputs of no known form
                saved = placed.cell.get("outputs", [])[:20]
                results = [o for o in saved if "traceback" not in o and o.get("name") != "stderr"]
                html = rendering.outputs(results)
                shown[placed.exercise] = html if len(html) < LONGEST_OUTPUTS else ""
    return shown
