"""Marking one student's work: the verdicts, and the written answers for a person to mark."""

import json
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
from labkit.course.grading_metadata import POINTS_PER_ANSWER
from labkit.course.judge import absent_from, job_for, judgement_from, judging
from labkit.course.marking.attempts import Attempt, HandedIn, latest, sort_through
from labkit.course.marking.students import Upload
from labkit.course.running.guard import MOST_BYTES, MOST_FILES
from labkit.course.running.jobs import NOT_JUDGED, PASSED, Job, Judgement, Verdict
from labkit.course.running.sandbox import PACKAGE, Sandbox
from labkit.paths import CHECKS
from labkit.worked import Lab, labs, rubric_in

LONGEST_ANSWER = 30_000  # characters, which is about all that a spreadsheet's cell holds
LONGEST_OUTPUTS = 10**6


@dataclass(frozen=True)
class Settings:
    sandbox: Sandbox | None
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
    works = [_work(student, handed, attempts, settings) for attempts in handed.attempts.values()]
    for work in works:
        work.notes += handed.problems
    return sorted(works, key=lambda work: work.lab.number if work.lab else "") or [
        Work(student, None, handed.problems)
    ]


def _work(student: str, handed: HandedIn, attempts: list[Attempt], settings: Settings) -> Work:
    attempt = latest(attempts)
    lab, edition = attempt.lab, attempt.merged.edition
    job = job_for(attempt.notebook, lab, marking=True, assignments=settings.assignments)
    # Nobody loses points for an exercise that their copy never had.
    given = {cell.role for cell in edition.cells.values()}
    unseen = [n for n in absent_from(attempt.notebook, job.names) if n not in given]
    unseen = unseen if attempt.is_copy else []
    names = [name for name in job.names if name not in unseen]
    job = replace(job, names=names, seconds=settings.seconds, megabytes=settings.megabytes)
    judgement = _judgement(student, job, handed, attempt, settings)

    name = attempt.upload.own_name
    lacks = "the assignment" if unseen == lab.assignment else ", ".join(unseen)
    remarks = {
        "late": attempt.upload.late,
        f"marked {name}, the latest of {len(attempts)} attempts": len(attempts) > 1,
        "this is the course's worked notebook, with its solutions": edition.solved,
        "the notebook is as it was handed out": attempt.is_untouched and not edition.solved,
        f"this copy was made without {lacks}, so it is out of fewer points": bool(unseen),
    }
    notes = [remark for remark, holds in remarks.items() if holds] + judgement.notes
    causes = (v.mistake for v in judgement.verdicts.values() if v.status == NOT_JUDGED)
    notes += [f"not all of it could be judged: {cause}" for cause in dict.fromkeys(causes)]
    answers = list(_answers(attempt, settings.assignments))
    outputs = _saved_outputs(attempt)
    return Work(
        student, lab, notes, name, judgement.verdicts, answers, outputs, attempt.is_untouched
    )


def _judgement(
    student: str, job: Job, handed: HandedIn, attempt: Attempt, settings: Settings
) -> Judgement:
    if not job.names:
        return Judgement({})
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
    """The questions that this copy asked. One that has since been dropped is worth a point."""
    lab, merged = attempt.lab, attempt.merged
    given = {cell.role for cell in merged.edition.cells.values()}
    for number in lab.answers:
        role = f"answer-{number.replace('.', '-')}"
        its = [answer for answer in merged.answers if answer.number == number]
        current = next((answer for answer in its if answer.slot), None)
        earlier = next((answer for answer in its if not answer.slot), None)
        is_conclusion = bool(rubric_in(lab.questions.get(number, "")))
        unasked = current and current.slot and current.slot.change == "new" and not current.text
        unasked = unasked and attempt.is_copy
        if current and not unasked and (assignments or not is_conclusion):
            answer = earlier if earlier and not current.text else current
            text = answer.text[:LONGEST_ANSWER]
            question, _, rubric = answer.question.partition("**Rubric**")
            rubric = rubric and f"Rubric, a point for each:\n{rubric.strip()}\n\n"
            good = rubric + lab.answers[number]
            yield Written(number, question.strip(), good, text, points_of(lab)[role])
        elif earlier or (unasked and role in given):
            question = (
                earlier.question if earlier else f"**Question {number}.** (an earlier text's)"
            )
            text = earlier.text[:LONGEST_ANSWER] if earlier else ""
            yield Written(number, question, "See the question.", text, POINTS_PER_ANSWER)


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
