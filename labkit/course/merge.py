"""The one merge: a learner's cells, put into the course's text.

`update` saves the result. Judging, reports and grading read it, and never write to the original.
"""

import ast
import copy
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise, takewhile
from typing import Literal

from nbformat import NotebookNode, from_dict

from labkit.course.answers import question_in, without_prompt
from labkit.course.copies import course_text
from labkit.course.editions import (
    Edition,
    edition_of,
    fingerprint,
    given_cells,
    role,
    stamped_edition,
)
from labkit.course.files import unused_id
from labkit.course.line_merge import edits, merge_lines
from labkit.course.matching import QUESTION, defines, match
from labkit.worked import Lab

NOTE_TAG = "labkit-note"
BOTH = (
    "**Kept by `labkit update`.** You and the course both changed the cell above. "
    "Your version is below: delete whichever you do not want."
)
NEW_EXERCISE = (
    "**Kept by `labkit update`.** The cell below is as you wrote it. "
    "The course now gives it as:\n\n```python\n{}\n```"
)
OLD_QUESTION = "**Kept by `labkit update`.** You answered this earlier question:\n\n{}"

Origin = Literal["course", "edited", "added", "note"]
Change = Literal["new", "restored", "updated", "merged", "kept both"]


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
    current: bool  # False for a question that the course no longer asks
    cells: list[NotebookNode]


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
        answers = []
        for index, asking in enumerate(self.cells):
            asked = (asking.course or asking.cell).source
            if asking.origin == "added" or not (heading := QUESTION.search(asked)):
                continue
            written, has_slot = [], False
            for placed in self.cells[index + 1 :]:
                if placed.role.startswith("answer-") and asking.course:
                    has_slot = True
                elif placed.course or (placed.origin == "note" and has_slot):
                    break
                is_prose = placed.cell.cell_type != "code" or placed.course is not None
                if placed.is_learners and is_prose and question_in(placed.cell.source) != asked:
                    written.append(placed.cell)
            texts = [without_prompt(cell.source) for cell in written]
            if asking.origin == "edited" and not any(texts):  # typed under the question itself
                added = edits(fingerprint(asked), asking.cell.source)
                texts = ["\n".join(line for edit in added for line in edit.lines).strip()]
            text = "\n\n".join(filter(None, texts))
            if has_slot or (text and asking.origin == "note"):
                answers.append(Answer(heading[1], question_in(asked), text, has_slot, written))
        return answers


def merge_lab(saved: NotebookNode, lab: Lab, *, assignments: bool | None = None) -> Merged:
    """`saved` in the lab's current text: blank or worked, and as complete, as it was before."""
    text = course_text(lab)
    edition = edition_of(saved, text)
    wanted = edition.assignments if assignments is None else assignments
    if edition.solved or not wanted:
        text = course_text(lab, solved=edition.solved, assignments=wanted)
    return merge(saved, text)


def merge(saved: NotebookNode, text: NotebookNode) -> Merged:
    """Put everything of the learner's in `saved` into `text`. Neither is changed."""
    return _Merge(saved, text).result()


class _Merge:
    def __init__(self, saved: NotebookNode, text: NotebookNode) -> None:
        self.saved, self.text, self.removed = saved, text, 0
        self.edition = edition_of(self.saved, self.text)
        self.text_is_solved = (stamped_edition(text) or self.edition).solved
        self.given, self.current = self.edition.cells, given_cells(self.text)
        self.course = {cell.id: cell for cell in self.text.cells}
        self.found = match(self.saved.cells, self.given, self.current)
        self.slot_of = {cell.id: slot for slot, cell in self.found.items()}
        self.roles = {cell.role for cell in [*self.given.values(), *self.current.values()]}

    def result(self) -> Merged:
        cells = _checks_below_definitions(_without_shadowing_stubs(self._in_order()))
        taken = set(self.given) | set(self.course)
        for placed in cells:
            placed.cell.id = placed.course.id if placed.course else unused_id(placed.cell.id, taken)
        metadata = from_dict(self.text.metadata | self.saved.metadata)
        if "labkit" in self.text.metadata:
            metadata["labkit"] = self.text.metadata["labkit"]
        return Merged(cells, metadata, self.edition, self.removed)

    def _in_order(self) -> list[Placed]:
        """The course's order, but a cell that was added or moved follows what it followed."""
        slots = [self.slot_of[cell.id] for cell in self.saved.cells if cell.id in self.slot_of]
        given = [slot for slot in self.given if slot in self.found]
        runs = SequenceMatcher(None, given, slots, autojunk=False).get_matching_blocks()
        unmoved = {slot for start, _, size in runs for slot in given[start : start + size]}
        anchors = self.course.keys() & (unmoved | (self.found.keys() - self.given.keys()))

        following: dict[str | None, list[Placed]] = {None: []}
        anchor = None
        for cell in self.saved.cells:
            if (slot := self.slot_of.get(cell.id)) in anchors:
                anchor, following[slot] = slot, []
            else:
                following[anchor] += self._place(cell)
            following[anchor] += self._answered_question(cell)

        cells, leading = [], following[None]
        for slot, ours in self.course.items():
            if slot in anchors:
                cells += [*leading, *self._place(self.found[slot]), *following[slot]]
                leading = []
            elif slot not in self.found:
                change: Change = "restored" if slot in self.given else "new"
                cells.append(Placed(copy.copy(ours), "course", ours, change))
        return cells + leading

    def _place(self, cell: NotebookNode) -> list[Placed]:
        """What becomes of one saved cell."""
        slot = self.slot_of.get(cell.id)
        if slot is None:
            emptied = cell.id in self.given and not cell.source.strip()
            return [] if emptied else [self._added(cell)]
        given = self.given.get(slot) or self.current[slot]
        is_answer = given.role.startswith("answer-") and not self.edition.solved
        untouched = fingerprint(cell.source) in (given.lines, self.current.get(slot, given).lines)
        untouched |= is_answer and not without_prompt(cell.source)

        if slot not in self.course:
            if untouched:
                self.removed += 1
                return []
            return [self._added(cell)]

        ours = self.course[slot]
        if self.edition.solved and not self.text_is_solved and is_solution(ours):
            untouched = False  # a worked copy was handed in, and its solutions are the work
        if untouched:
            same = (cell.source, cell.cell_type) == (ours.source, ours.cell_type)
            kept = self._in_slot(cell if same else ours, cell, ours)
            return [Placed(kept, "course", ours, None if same else "updated")]
        theirs = Placed(self._in_slot(cell, cell, ours), "edited", ours)
        if is_answer or self.current[slot].lines == given.lines:
            return [theirs]

        joined = merge_lines(given.lines, cell.source, ours.source)
        if theirs.exercise and not self.text_is_solved:
            # A solution that worked must go on working, so it takes only new docs and comments.
            if joined is None or _program(joined) != _program(cell.source):
                theirs.change = "kept both"
                return [_note(NEW_EXERCISE.format(ours.source)), theirs]
        elif joined is None or cell.cell_type != ours.cell_type:
            new = Placed(self._in_slot(ours, cell, ours), "course", ours, "kept both")
            return [new, _note(BOTH), self._added(cell)]
        theirs.cell.source, theirs.change = joined, "merged"
        return [theirs]

    def _answered_question(self, cell: NotebookNode) -> list[Placed]:
        """A note with this cell's question, if it was answered and the course now asks another."""
        slot, question = self.slot_of.get(cell.id, ""), question_in(cell.source)
        answer = dict(pairwise(self.given)).get(slot) if question else None
        if answer is None or not self.given[answer].role.startswith("answer-"):
            return []
        if answer in self.course and slot in self.course:
            if self.current[slot].lines == self.given[slot].lines:
                return []
            words = question_in(self.course[slot].source).split()
            if SequenceMatcher(None, question.split(), words, autojunk=False).ratio() > 0.75:
                return []
        below = self.saved.cells[self.saved.cells.index(cell) + 1 :]
        replies = takewhile(lambda c: self.slot_of.get(c.id, answer) == answer, below)
        written = any(
            without_prompt(reply.source) and fingerprint(reply.source) != self.given[answer].lines
            for reply in replies
        )
        return [_note(OLD_QUESTION.format(question))] if written else []

    def _in_slot(self, cell: NotebookNode, saved: NotebookNode, ours: NotebookNode) -> NotebookNode:
        """`cell` with the saved cell's metadata, but the course's for grading."""
        metadata = from_dict(ours.metadata | self._added(saved).cell.metadata)
        if "nbgrader" in ours.metadata:
            metadata["nbgrader"] = dict(ours.metadata["nbgrader"])
            points = saved.metadata.get("nbgrader", {}).get("points")
            if self.text_is_solved and points is not None:  # an instructor's choice
                metadata["nbgrader"]["points"] = points
        return NotebookNode(cell | {"metadata": metadata})

    def _added(self, cell: NotebookNode) -> Placed:
        metadata = NotebookNode(cell.metadata)
        if role(cell) in self.roles:  # JupyterLab copies it with the cell, and nbgrader chokes
            metadata.pop("nbgrader", None)
        is_note = metadata.get(NOTE_TAG) == " ".join(fingerprint(cell.source))
        return Placed(NotebookNode(cell | {"metadata": metadata}), "note" if is_note else "added")


def is_solution(cell: NotebookNode) -> bool:
    """Whether the course means this cell for the learner's code or answer."""
    return bool(cell.metadata.get("nbgrader", {}).get("solution"))


def _note(source: str) -> Placed:
    # The fingerprint lets a note that the learner writes in become theirs.
    metadata = {NOTE_TAG: " ".join(fingerprint(source))}
    cell = {"id": "note", "cell_type": "markdown", "metadata": metadata, "source": source}
    return Placed(from_dict(cell), "note")


def _program(source: str) -> str:
    """What the code does, without its comments and docstrings."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return source
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None:
            del node.body[0]
    return ast.dump(tree)


def _without_shadowing_stubs(cells: list[Placed]) -> list[Placed]:
    """Do not restore a stub over a function that the learner has written in another cell."""
    theirs = [placed.cell for placed in cells if placed.is_learners]

    def shadows(placed: Placed) -> bool:
        name = placed.exercise if placed.change == "restored" else None
        return bool(name and defines(placed.cell, name) and any(defines(c, name) for c in theirs))

    return [placed for placed in cells if not shadows(placed)]


def _checks_below_definitions(cells: list[Placed]) -> list[Placed]:
    """Move a restored check down to the learner's code for it, where that is further on."""
    for check in [placed for placed in cells if placed.checks and placed.change == "restored"]:
        name = check.checks or ""
        at = next(i for i, placed in enumerate(cells) if placed is check)
        code = (i for i, p in enumerate(cells) if p.is_learners and defines(p.cell, name))
        if (first := next(code, at)) > at:
            cells.insert(first, cells.pop(at))
    return cells
