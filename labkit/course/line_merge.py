"""Joining the learner's edits to a cell with the course's, line by line."""

from difflib import SequenceMatcher
from typing import NamedTuple

from labkit.course.editions import Lines, fingerprint


class Edit(NamedTuple):
    """The given lines from `start` up to `end` became `lines`."""

    start: int
    end: int
    lines: tuple[str, ...]


def merge_lines(given: Lines, learners: str, courses: str) -> str | None:
    """A three-way merge, or None where both have changed the same lines."""
    theirs, ours = edits(given, learners), edits(given, courses)
    ours = [edit for edit in ours if edit not in theirs]
    if any(_clash(a, b) for a in theirs for b in ours):
        return None
    lines = learners.rstrip().split("\n")
    for edit in reversed(ours):
        shift = sum(len(e.lines) - (e.end - e.start) for e in theirs if e.end <= edit.start)
        lines[edit.start + shift : edit.end + shift] = edit.lines
    return "\n".join(lines)


def edits(given: Lines, source: str) -> list[Edit]:
    lines = source.rstrip().split("\n")
    steps = SequenceMatcher(None, given, fingerprint(source), autojunk=False).get_opcodes()
    return [Edit(a, b, tuple(lines[c:d])) for step, a, b, c, d in steps if step != "equal"]


def _clash(a: Edit, b: Edit) -> bool:
    return a.start == b.start or (a.start < b.end and b.start < a.end)
