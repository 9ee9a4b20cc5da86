"""What a learner calls in a notebook: `check`, `ready`, `hint` and `solution`."""

import os
import sys
from collections import Counter
from typing import Any

from IPython.display import display

from labkit.exercises.catalogue import CannotCheck, find_exercise, lab_of
from labkit.exercises.checker import judge
from labkit.exercises.feedback import COLOURS, Note, Prose, Result, in_words
from labkit.exercises.naming import resolve
from labkit.exercises.waiting import skipped_cell
from labkit.worked import SOLUTION, labs

_hints_asked: Counter[str] = Counter()
_last_checked: dict[str, Result] = {}


def check(exercise: Any) -> Result:
    """Try your work, given by itself or by its name, and say what is wrong with it, and where."""
    nbgrader = os.environ.get("NBGRADER_EXECUTION")
    try:
        result = judge(*resolve(exercise), marking=nbgrader == "autograde")
    except CannotCheck as problem:
        result = Result(getattr(exercise, "__name__", str(exercise)), "not attempted")
        result.heading, result.sentences, result.footer = str(problem), [], ""
    if result.leads != getattr(_last_checked.get(result.name), "leads", []):
        _hints_asked[result.name] = min(_hints_asked[result.name], 1)  # the next one is new
    _last_checked[result.name] = result
    if nbgrader and not result:  # it gives full marks to any test cell that does not raise
        raise AssertionError(repr(result))
    return result.shown()


def ready(*exercises: Any) -> bool:
    """Whether these exercises pass and the cell can run. If not, say what it is waiting for."""
    try:
        results = [judge(*resolve(exercise), explain=False) for exercise in exercises]
    except CannotCheck as problem:
        return _wait(str(problem))
    if waiting := [f"`{result.name}` ({result.status})" for result in results if not result]:
        heading = f"This cell waits on {in_words(waiting)}."
        causes = [result.mistake for result in results if result.mistake]
        return _wait(heading, [*causes, "Run it again once the check passes."])
    if results and (skipped := skipped_cell(sys._getframe(1), lab_of(results[0].name))):
        name, source = skipped
        return _wait(
            f"This cell needs `{name}`, which an earlier cell makes.",
            ["Run that cell, and then this one. It starts like this:"],
            {"": "\n".join(source.splitlines()[:3])},
        )
    return True


def hint(exercise: Any) -> Note:
    """One more hint at each call, from a nudge to nearly the answer."""
    try:
        name, _ = resolve(exercise)
        if name[:1].isdigit():
            raise CannotCheck(f'Questions have no hints, but `solution("{name}")` has an answer.')
        first, *later = find_exercise(name).hints
    except CannotCheck as problem:
        return Note(str(problem)).shown()
    leads = _last_checked[name].leads if name in _last_checked else []
    edits = [f"For line {lead.line} of what you last checked: {lead.advice}." for lead in leads]
    hints = [first, *edits, *later]
    _hints_asked[name] += 1
    count = min(_hints_asked[name], len(hints))
    return Note(
        f"Hint {count} of {len(hints)} for `{name}`",
        [f"{number}. {text}" for number, text in enumerate(hints[:count], start=1)],
        footer="Run this again for the next hint."
        if count < len(hints)
        else f'That was the last hint. `solution("{name}")` shows the answer.',
    ).shown()


def solution(exercise: Any) -> Note | Prose:
    """The worked solution of an exercise, or the model answer to a question such as "1.2"."""
    try:
        name, _ = resolve(exercise)
        for lab in labs():
            if name in lab.answers:
                return Prose(lab.answers[name]).shown()
        if name[:1].isdigit():
            raise CannotCheck(f"There is no question {name}.")
        code = SOLUTION.sub(r"\2", lab_of(name).solutions[name]).rstrip()
    except CannotCheck as problem:
        return Note(str(problem)).shown()
    return Note(f"One solution for `{name}`", values={"": code}).shown()


def _wait(*content: Any) -> bool:
    note = Note(*content)
    note.colour = COLOURS["not attempted"]
    display(note)
    return False
