"""The result of a merge: whose each cell is, and which answer belongs to which question."""

import re
from dataclasses import dataclass
from typing import Literal

from nbformat import NotebookNode

from labkit.course.copies import HOW_TO_ANSWER
from labkit.course.editions import Edition, fingerprint, is_solution, role
from labkit.course.line_merge import edits

QUESTION = re.compile(r"\*\*Question (\d+\.\d+)\.\*\*")
# The pieces of our prompts, old and new, and nbgrader's. A learner may leave any of them in.
PROMPT_PIECES = re.compile(
    r"\*\*Your answer\.\*\*|YOUR ANSWER HERE"
    r"|\*?Double-click here to write it\."
    rf"|\*?{re.escape(HOW_TO_ANSWER)}\*?"
    r'|Afterwards, run\* `solution\("[\d.]+"\)` \*to compare it with ours\.\*'
)

Origin = Literal["course", "edited", "added", "note"]
Change = Literal[
    "new",
    "restored",
    "updated",
    "merged",
    "kept both",
    "kept yours",
    "question kept",
    "imports kept",
]


@dataclass
class Placed:
    """A cell of the merged notebook."""

    cell: NotebookNode
    # "edited": the learner wrote in one of ours. "note": the merge's word on what it kept.
    origin: Origin
    # The course's own version of it, unless it is added or a note.
    course: NotebookNode | None = None
    change: Change | None = None

    @property
    def is_learners(self) -> bool:
        return self.origin in ("edited", "added")

    @property
    def role(self) -> str:
        return role(self.course) if self.course else "-"

    @property
    def exercise(self) -> str | None:
        """The exercise or assignment part that belongs in this cell."""
        ours = self.course
        return self.role if ours and ours.cell_type == "code" and is_solution(ours) else None

    @property
    def checks(self) -> str | None:
        """The exercise or part that this is the course's check of."""
        return self.role.removeprefix("check-") if self.role.startswith("check-") else None


@dataclass(frozen=True)
class Answer:
    number: str
    question: str
    text: str  # empty if there is none
    cells: list[NotebookNode]
    asking: Placed
    slot: Placed | None  # the course's cell for it

    @property
    def current(self) -> bool:
        """False for a question that the course no longer asks."""
        return self.slot is not None


@dataclass
class Merged:
    cells: list[Placed]
    metadata: NotebookNode
    edition: Edition  # what the saved notebook was made from
    removed: int  # untouched cells that the course no longer has

    @property
    def notebook(self) -> NotebookNode:
        cells = [placed.cell for placed in self.cells]
        return NotebookNode(cells=cells, metadata=self.metadata, nbformat=4, nbformat_minor=5)

    @property
    def answers(self) -> list[Answer]:
        """Every question in order, with the learner's text cells that follow it."""
        found = (_answer(asking, self.cells[i + 1 :]) for i, asking in enumerate(self.cells))
        return [answer for answer in found if answer]


def _answer(asking: Placed, below: list[Placed]) -> Answer | None:
    asked = (asking.course or asking.cell).source
    if asking.origin == "added" or not (heading := QUESTION.search(asked)):
        return None
    written, slot = [], None
    for placed in below:
        if asking.course and not slot and placed.role.startswith("answer-"):
            slot = placed
        elif placed.course or (slot and placed.origin == "note"):
            break
        is_prose = placed.cell.cell_type != "code" or placed is slot
        if placed.is_learners and is_prose and placed.cell.source != asked:
            written.append(placed.cell)
    text = "\n\n".join(filter(None, (without_prompt(cell.source) for cell in written)))
    if asking.origin == "edited" and not text:  # typed at the foot of the question itself
        given = fingerprint(asked)
        last = [edit for edit in edits(given, asking.cell.source) if edit.end == len(given)]
        text = "\n".join(last[0].lines).strip() if last else ""
    if not slot and not (text and asking.origin == "note"):
        return None
    return Answer(heading[1], question_in(asked), text, written, asking, slot)


def without_prompt(source: str) -> str:
    return PROMPT_PIECES.sub("", source).strip()


def question_in(source: str) -> str:
    """A text cell from its **Question N.M.** on, or nothing if it asks none."""
    heading = QUESTION.search(source)
    return source[heading.start() :].strip() if heading else ""
