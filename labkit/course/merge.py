"""The one merge: a learner's cells, put into the course's text.

`update` saves the result. Judging, reports and grading read it, and never write to the original.
"""

import copy
from difflib import SequenceMatcher
from itertools import pairwise, takewhile

from nbformat import NotebookNode, from_dict, v4

from labkit.course.copies import course_text
from labkit.course.editions import (
    Given,
    edition_of,
    fingerprint,
    given_cells,
    is_solution,
    role,
    stamped_edition,
)
from labkit.course.files import unused_id
from labkit.course.finding import Saved, is_copy
from labkit.course.learners_code import dropped_imports, same_program
from labkit.course.line_merge import merge_lines
from labkit.course.matching import defines, makes, match, successors
from labkit.course.merged import Change, Merged, Placed, question_in, without_prompt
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
OLD_IMPORTS = "# Kept by `labkit update`: the lab no longer imports these, and your code uses them."
OLD_QUESTION = "**Kept by `labkit update`.** You answered this earlier question:\n\n{}"


def merge_lab(saved: NotebookNode, lab: Lab, *, assignments: bool | None = None) -> Merged:
    """`saved` in the lab's current text: blank or worked, and as complete, as it was before."""
    text = course_text(lab)
    edition = edition_of(saved, text)
    wanted = edition.assignments if assignments is None else assignments
    if edition.solved or not wanted:
        text = course_text(lab, solved=edition.solved, assignments=wanted)
    return merge(saved, text)


def best_copies(found: list[Saved]) -> dict[str, Saved]:
    """For each lab's number, the notebook with the most work in it, and of those the newest."""

    def work(saved: Saved) -> tuple[int, int, float]:
        merged = merge_lab(saved.notebook, saved.lab)
        theirs = [placed.cell for placed in merged.cells if placed.is_learners]
        done = sum(any(makes(cell, name) for cell in theirs) for name in saved.lab.solutions)
        done += sum(bool(answer.text) for answer in merged.answers)
        return done, len(theirs) if is_copy(saved) else -1, saved.path.stat().st_mtime

    rivals = len({saved.lab.number for saved in found}) < len(found)
    return {saved.lab.number: saved for saved in (sorted(found, key=work) if rivals else found)}


def merge(saved: NotebookNode, text: NotebookNode) -> Merged:
    """Put everything of the learner's in `saved` into `text`. Neither is changed."""
    return _Merge(saved, text).result()


class _Merge:
    def __init__(self, saved: NotebookNode, text: NotebookNode) -> None:
        self.saved, self.text, self.removed = saved, text, 0
        self.edition = edition_of(self.saved, self.text)
        self.text_is_solved = (stamped_edition(text) or self.edition).solved
        given, self.current = self.edition.cells, given_cells(self.text)
        self.course = {cell.id: cell for cell in self.text.cells}
        found = match(self.saved.cells, given, self.current)
        now = {old: new for old, new in successors(given, self.current).items() if new not in found}
        self.given = {now.get(id, id): cell for id, cell in given.items()}
        self.found = {now.get(id, id): cell for id, cell in found.items()}
        self.slot_of = {cell.id: slot for slot, cell in self.found.items()}
        self.roles = {cell.role for cell in [*self.given.values(), *self.current.values()]}

    def result(self) -> Merged:
        cells = _checks_below_definitions(_without_shadowing_stubs(self._in_order()))
        self._keep_imports(cells)
        taken = set(self.given) | set(self.course)
        for placed in cells:
            placed.cell.id = placed.course.id if placed.course else unused_id(placed.cell.id, taken)
        metadata = from_dict(self.text.metadata | self.saved.metadata)
        if "labkit" in self.text.metadata:
            metadata["labkit"] = self.text.metadata["labkit"]
        return Merged(cells, metadata, self.edition, self.removed)

    def _keep_imports(self, cells: list[Placed]) -> None:
        """Add a cell with the imports that the course has dropped and the learner still uses."""
        code = [placed for placed in cells if placed.cell.cell_type == "code"]
        lines = dropped_imports(
            before=(cell.source for cell in self.saved.cells if cell.cell_type == "code"),
            after=(placed.cell.source for placed in code),
            learners="\n".join(placed.cell.source for placed in code if placed.is_learners),
        )
        if lines:
            cell = v4.new_code_cell("\n".join([OLD_IMPORTS, *lines]), id="kept-imports")
            below = cells.index(code[0]) + (code[0].origin == "course")
            cells.insert(below, Placed(cell, "added", change="imports kept"))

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
            emptied = cell.id in self.edition.cells and not cell.source.strip()
            return [] if emptied else [self._added(cell)]
        given = self.given.get(slot) or self.current[slot]
        is_answer = given.role.startswith("answer-") and not self.edition.solved
        untouched = fingerprint(cell.source) in (given.lines, self.current.get(slot, given).lines)
        untouched |= is_answer and not without_prompt(cell.source)

        if slot not in self.course:
            if untouched:
                self.removed += 1
                return []
            kept = self._added(cell)
            if self.text_is_solved and is_solution(cell):  # or nbgrader would hand it out
                name = {"grade_id": f"earlier-{given.role}"}
                kept.cell.metadata["nbgrader"] = cell.metadata["nbgrader"] | name
            return [kept]

        ours = self.course[slot]
        if self.edition.solved and not self.text_is_solved and is_solution(ours):
            untouched = False  # a worked copy was handed in, and its solutions are the work
        if untouched:
            same = (cell.source, cell.cell_type) == (ours.source, ours.cell_type)
            newest = self._in_slot(cell if same else ours, cell, ours)
            return [Placed(newest, "course", ours, None if same else "updated")]
        theirs = Placed(self._in_slot(cell, cell, ours), "edited", ours)
        if is_answer or self.current[slot].lines == given.lines:
            return [theirs]
        return self._joined(cell, given, theirs, ours)

    def _joined(
        self, cell: NotebookNode, given: Given, theirs: Placed, ours: NotebookNode
    ) -> list[Placed]:
        """A cell that both have changed: with both changes if they fit, or else in two versions."""
        joined = merge_lines(given.lines, cell.source, ours.source)
        # A solution that worked must go on working, so it takes only new docstrings and comments.
        is_work = theirs.exercise and not self.text_is_solved
        if joined is not None and (not is_work or same_program(joined, cell.source)):
            theirs.cell.source, theirs.change = joined, "merged"
            return [theirs]
        if not is_solution(ours):
            new = Placed(self._in_slot(ours, cell, ours), "course", ours, "kept both")
            return [new, _note(BOTH), self._added(cell)]
        if self.text_is_solved:  # a note would be handed out, with the solution in it
            theirs.change = "kept yours"
            return [theirs]
        theirs.change = "kept both"
        return [_note(NEW_EXERCISE.format(ours.source)), theirs]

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
        return [_note(OLD_QUESTION.format(question), "question kept")] if written else []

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


def _note(source: str, change: Change | None = None) -> Placed:
    # The fingerprint lets a note that the learner writes in become theirs.
    metadata = {NOTE_TAG: " ".join(fingerprint(source))}
    cell = {"id": "note", "cell_type": "markdown", "metadata": metadata, "source": source}
    return Placed(from_dict(cell), "note", change=change)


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
        code = (i for i, p in enumerate(cells) if p.is_learners and makes(p.cell, name))
        if (first := next(code, at)) > at:
            cells.insert(first, cells.pop(at))
    return cells
