"""`labkit report`: one page of a learner's own work on a lab, to hand in or to print."""

import html
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from labkit.course import rendering
from labkit.course.editions import fingerprint
from labkit.course.files import write_whole
from labkit.course.finding import Saved, holds_none, notebooks_in
from labkit.course.judge import judge_notebook
from labkit.course.line_merge import edits
from labkit.course.matching import makes
from labkit.course.merge import best_copies, merge_lab
from labkit.course.merged import Answer, Placed
from labkit.course.running.jobs import NOT_ATTEMPTED, PASSED, WRONG, Judgement
from labkit.paths import course_title
from labkit.worked import Lab

STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
OPENING = '<main class="report">'
SIGNS = {PASSED: "✓", WRONG: "✗", NOT_ATTEMPTED: "○"}  # for pages that are printed in grey


def write_report(lab: Lab, place: Path, name: str = "") -> list[str]:
    """Write the page beside the notebook, and say what the learner should know of it."""
    found, unreadable = notebooks_in(place)
    if not (saved := best_copies(found).get(lab.number)):
        file = place if place.is_file() else place / lab.path.name
        if file in unreadable:
            raise ValueError(f"{file} cannot be read: {unreadable[file]}")
        raise holds_none(place, f"lab {lab.number}")
    folder = saved.path.parent
    path = folder / f"{lab.path.stem}_report.html"
    if path.exists() and OPENING.encode() not in path.read_bytes():
        raise ValueError(f"{path} is there already, and is not a report. Rename it.")
    report = Report(saved, judge_notebook(saved.notebook, lab, folder=folder), name)
    write_whole(path, report.page())
    lines = [f"Wrote {path}, from {saved.path.name}: {report.score}.", *report.gaps()]
    if others := [str(s.path) for s in found if s.lab == lab and s is not saved]:
        lines.append(f"The lab is also in {', '.join(others)}. To use that, name it after the lab.")
    return lines if name else [*lines, 'It has no name on it: add --name "Your Name".']


class Report:
    def __init__(self, saved: Saved, judgement: Judgement, name: str) -> None:
        self.saved, self.judgement, self.name = saved, judgement, name
        self.verdicts = judgement.verdicts
        merged = merge_lab(saved.notebook, saved.lab)
        self.cells, self.answers, self.solved = merged.cells, merged.answers, merged.edition.solved
        own = [placed for placed in self.cells if self._is_work(placed)]
        self.code = [placed for placed in own if placed.cell.cell_type == "code"]
        self.numbers = {placed.cell.id: number for number, placed in enumerate(self.code, 1)}

    def _is_work(self, placed: Placed) -> bool:
        theirs = placed.is_learners or (self.solved and placed.exercise is not None)
        return theirs and bool(placed.cell.source.strip())

    @property
    def score(self) -> str:
        passed = sum(verdict.status == PASSED for verdict in self.verdicts.values())
        return f"{passed} of {len(self.verdicts)} checks passed"

    def gaps(self) -> list[str]:
        """What the reader should not take for finished."""
        failed = [
            p for p in self.code if any(o.get("output_type") == "error" for o in p.cell.outputs)
        ]
        kinds = {
            "Not run, so without output": [self._label(p) for p in self.code if _is_unrun(p)],
            "Ended in an error": [self._label(placed) for placed in failed],
            "Not shown (end the cell with its name, and run it)": list(self._unshown()),
            "Empty answers": [answer.number for answer in self.answers if not answer.text],
        }
        gaps = [f"{kind}: {', '.join(labels)}." for kind, labels in kinds.items() if labels]
        if any(placed.change == "new" and placed.role != "-" for placed in self.cells):
            gaps.append("This copy lacks some of the lab's tasks, which `labkit update` adds.")
        return gaps + [f"When it was checked, {note}." for note in self.judgement.notes]

    def _label(self, placed: Placed) -> str:
        number = f"cell {self.numbers[placed.cell.id]}"
        return f"{number} ({placed.exercise})" if placed.exercise else number

    def _unshown(self) -> Iterator[str]:
        """The tables and figures that were made, but of which the notebook shows nothing."""
        work: list[Placed] = []
        for placed in self.cells:
            work += [placed] if placed.cell.id in self.numbers else []
            if name := placed.checks:
                is_function = f"def {name}(" in self.saved.lab.solutions.get(name, "")
                made = any(makes(p.cell, name) and not _is_unrun(p) for p in work)
                if made and not is_function and not any(p.cell.outputs for p in work):
                    yield name
                work = []

    def page(self) -> str:
        title = self.saved.lab.title
        modified = datetime.fromtimestamp(self.saved.path.stat().st_mtime)
        source = (
            f"{course_title()}. Code and outputs as saved in {self.saved.path.name} on "
            f"{modified:%Y-%m-%d at %H:%M}. Checked afresh on {datetime.now():%Y-%m-%d at %H:%M}."
        )
        verdicts = "".join(f"<li>{self._verdict(name)}</li>" for name in self.verdicts)
        gaps = "".join(f"<li>{html.escape(gap)}</li>" for gap in self.gaps())
        body = [
            f"{OPENING}<h1>{html.escape(title)}</h1>",
            f'<p class="student">{html.escape(self.name or "Name: " + "_" * 36)}</p>',
            f'<p class="aside">{html.escape(source)}</p>',
            f'<h2>{self.score}</h2><ul class="verdicts">{verdicts}</ul>',
            f'<ul class="gaps">{gaps}</ul>' if gaps else "",
            "<h2>Exercises and questions</h2>",
            *self._sections(),
            "</main>",
        ]
        return rendering.page(f"{title} · {self.name}".strip(" ·"), "\n".join(body), STYLE)

    def _sections(self) -> Iterator[str]:
        answers = {answer.asking.cell.id: answer for answer in self.answers}
        in_answers = {cell.id for answer in self.answers for cell in answer.cells}
        headed: set[str] = set()
        for placed in self.cells:
            if placed.cell.id in self.saved.lab.assignment_cells[:1]:
                yield "<h2>Assignment</h2>"
            if (name := placed.exercise or placed.checks or "") in self.verdicts.keys() - headed:
                headed.add(name)
                yield f"<h3>{self._verdict(name)}</h3>"
                if reason := self.verdicts[name].reason:
                    yield f'<div class="reason">{rendering.markdown(reason)}</div>'
            if answer := answers.get(placed.cell.id):
                yield _answered(answer)
            elif placed.cell.id in self.numbers:
                yield self._code(placed)
            elif self._is_work(placed) and placed.cell.id not in in_answers:
                yield _own_text(placed)

    def _verdict(self, name: str) -> str:
        status = self.verdicts[name].status
        return (
            f'<code>{html.escape(name)}</code> <span class="status {status.replace(" ", "-")}">'
            f"{SIGNS.get(status, '?')} {status}</span>"
        )

    def _code(self, placed: Placed) -> str:
        remarks = [f"Cell {self.numbers[placed.cell.id]}"]
        if placed.course and not placed.exercise:
            remarks.append("given, then edited")
        if _is_unrun(placed):
            remarks.append("<b>not run</b>")
        return f'<p class="aside caption">{" · ".join(remarks)}</p>{rendering.cell(placed.cell)}'


def _is_unrun(placed: Placed) -> bool:
    return placed.cell.execution_count is None and not placed.cell.outputs


def _answered(answer: Answer) -> str:
    question = answer.question.partition("**Rubric**")[0]
    if not answer.current:
        question += "\n\n*An earlier version of the lab asked this.*"
    pictures = {k: v for cell in answer.cells for k, v in cell.get("attachments", {}).items()}
    text = rendering.markdown(answer.text, pictures) if answer.text else "<p><b>No answer.</b></p>"
    asked = rendering.markdown(question)
    return f'<div class="question">{asked}</div><div class="answer">{text}</div>'


def _own_text(placed: Placed) -> str:
    """A text cell, less any lines of the course's."""
    if not placed.course:
        return rendering.cell(placed.cell)
    changes = edits(fingerprint(placed.course.source), placed.cell.source)
    lines = "\n".join(line for change in changes for line in change.lines)
    return rendering.markdown(lines, placed.cell.get("attachments"))
