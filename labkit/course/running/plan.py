"""Which statements of a notebook to run, and where among them to take each verdict."""

import ast
import copy
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Literal

from IPython.core.inputtransformer2 import TransformerManager

from labkit.course.running.guard import MOST_FILES
from labkit.course.running.jobs import Job
from labkit.course.running.names import DEFINITIONS, IMPORTS, Names, names_of, seems_to_bind
from labkit.worked import find_lab

# A verdict is taken at a `check`. Failing that, it is taken where the name is set, and at the end.
Moment = Literal["check", "definition", "end"]


@dataclass(eq=False)
class Step:
    """One top-level statement, or one verdict."""

    cell: int
    source: str = ""
    """Of the whole cell."""
    node: ast.stmt | None = None
    """None for a verdict, and for a cell that cannot be parsed, which IPython gets whole."""
    ours: bool = False
    names: Names = field(default_factory=Names)
    judges: str = ""
    moment: Moment = "check"
    sets_up: bool = False
    """Whether it is one of the statements in the lab's import cell, wherever it stands."""
    needed: bool = True
    """Whether any verdict seems to rest on its cell."""

    @property
    def code(self) -> str:
        lines = self.source.split("\n")
        if not self.node or (self.node.end_lineno or 0) > len(lines):
            return self.source
        return "\n".join(lines[self.node.lineno - 1 : self.node.end_lineno])


def plan(job: Job) -> list[Step]:
    """Everything of the learner's up to the last verdict, and what that needs of the course's."""
    imports = _statements(-1, find_lab(job.lab).code[0], True, job.names)
    # Marks do not depend on the import cell being whole.
    steps = [*imports] if job.marking else []
    handed_in = _handed_in(Path(job.folder)) if job.marking and job.folder else {}
    for number, (source, ours) in enumerate(job.cells):
        local = source if ours else _with_local_paths(source, handed_in)
        steps += _statements(number, local, ours, job.names)
    known = {ast.dump(step.node) for step in imports if step.node}
    for step in steps:
        if step.node and ast.dump(step.node) in known:
            step.ours = step.sets_up = True
    steps = list(_with_further_verdicts(steps, job))
    while steps and not steps[-1].judges:
        steps.pop()
    cells = {step.cell for step in _needed(steps, all_learners=False)}
    for step in steps:
        step.needed = step.cell in cells
    return _needed(steps, all_learners=True)


def _handed_in(folder: Path) -> dict[str, str]:
    """The path from the notebook to each file that has a name of its own."""
    files = [path for path in islice(folder.rglob("*.*"), MOST_FILES) if path.is_file()]
    counts = Counter(path.name for path in files)
    return {p.name: p.relative_to(folder).as_posix() for p in files if counts[p.name] == 1}


def _with_local_paths(source: str, handed_in: dict[str, str]) -> str:
    """ "C:/Users/me/cars.csv" was on the student's machine. Here it is the cars.csv handed in."""

    def local(literal: re.Match[str]) -> str:
        quote, name = literal[1], re.split(r"[/\\]", literal[2])[-1]
        is_path = name != literal[2] and name in handed_in and quote not in handed_in[name]
        return quote + handed_in[name] + quote if is_path else literal[0]

    return re.sub(r"""(["'])((?:(?!\1).)*)\1""", local, source)


def _statements(cell: int, source: str, ours: bool, names: list[str]) -> list[Step]:
    source = re.sub(r"\A\s*\n", "", source)  # IPython counts from the first line with text
    try:
        steps = []
        for node in _parsed(source).body:
            if not ours and (name := _checked(node)) in names:  # lab 00 shows off a failing check
                steps.append(Step(cell, source, names=Names({name}), judges=name))
            else:
                steps += [Step(cell, source, one, ours, names_of(one)) for one in _singly(node)]
        return steps
    except (SyntaxError, ValueError, RecursionError, MemoryError, RuntimeError):
        return [Step(cell, source, names=Names(binds=seems_to_bind(source)))]


def _parsed(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:
        return ast.parse(TransformerManager().transform_cell(source))


def _checked(node: ast.stmt) -> str:
    """The name in a statement such as `check(name)`, `print(labkit.check("name"))`."""
    for call in ast.walk(node) if isinstance(node, ast.Expr) else ():
        match call:
            case ast.Call(
                ast.Name("check") | ast.Attribute(attr="check"),
                [ast.Name(name) | ast.Constant(str(name))],
            ):
                return name
    return ""


def _singly(node: ast.stmt) -> Iterator[ast.stmt]:
    """An import for each name, since most of a lab's waiting is for libraries that go unused."""
    if not isinstance(node, IMPORTS):
        yield node
        return
    for alias in node.names:
        single = copy.copy(node)
        single.names = [alias]
        yield single


def _with_further_verdicts(steps: list[Step], job: Job) -> Iterator[Step]:
    """Work that has no check is judged too. For marks, so is a second copy of an exercise."""
    places: dict[Step, list[str]] = {}
    at_end = []
    last_of_cell = {step.cell: step for step in steps}
    for name in job.names:
        events = [s for s in steps if s.judges == name or (name in s.names.binds and not s.ours)]
        checked = any(step.judges for step in events)
        if not checked:
            at_end.append(name)
        for step, following in zip(events, [*events[1:], None]):
            defines = isinstance(step.node, DEFINITIONS) or step.node is None
            is_variable = not defines and any(isinstance(s.node, DEFINITIONS) for s in events)
            unchecked = not step.judges and not (following and following.judges)
            if unchecked and (job.marking or not checked) and not is_variable:
                places.setdefault(step if defines else last_of_cell[step.cell], []).append(name)
    for step in steps:
        yield step
        for name in dict.fromkeys(places.get(step, [])):
            yield Step(step.cell, step.source, None, False, Names({name}), name, "definition")
    for name in at_end:
        yield Step(len(job.cells), names=Names({name}), judges=name, moment="end")


def _needed(steps: list[Step], *, all_learners: bool) -> list[Step]:
    """Going backwards, keep each statement that sets or changes a name which a kept one reads."""
    bodies: dict[str, list[Names]] = {}
    modules = set().union(*(step.names.imports for step in steps))
    for step in steps:
        if step.names.defers:
            for name in step.names.binds:
                bodies.setdefault(name, []).append(step.names)

    def reached(names: Names) -> list[Names]:
        """A function reads and changes names when it is called, not where it is written."""
        found, seen = [names], set[str]()
        for each in found:
            for name in each.reads - seen:
                seen.add(name)
                found += bodies.get(name, [])
        return found

    kept, wanted = [], set[str]()
    for step in reversed(steps):
        involved = reached(step.names)
        changed = set().union(*(each.mutates for each in involved)) - modules
        if not step.ours and not all_learners:
            changed |= step.names.reads - modules - bodies.keys()  # as `train(model)` does
        if (
            step.judges
            or (all_learners and not step.ours)
            or wanted & (step.names.binds | changed)
            or "*" in step.names.binds
        ):
            kept.append(step)
            wanted -= step.names.replaces
            wanted.update(*(each.reads for each in involved))
    return kept[::-1]
