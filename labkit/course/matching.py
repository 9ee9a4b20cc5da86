"""Which saved cell stands for which of the course's.

Ids settle most. But a cell gets a new id when it is pasted, split or joined, or typed anew.
"""

import re
from collections.abc import Callable
from itertools import pairwise

from nbformat import NotebookNode

from labkit.course.editions import Given, fingerprint, role


def match(
    saved: list[NotebookNode], given: dict[str, Given], current: dict[str, Given]
) -> dict[str, NotebookNode]:
    """For the id of each course cell that is still there, the saved cell that it has become."""
    known = given | {id: cell for id, cell in current.items() if id not in given}
    written = [cell for cell in saved if cell.source.strip() or cell.id not in known]
    found = {cell.id: cell for cell in written if cell.id in known}
    # Splitting a cell leaves its id on the lower half, but an exercise is where its name is.
    for upper, lower in pairwise(written):
        name = role(lower)
        split = upper.id not in known and role(upper) == name
        if split and defines(upper, name) and not defines(lower, name):
            found.pop(lower.id, None)
    loose = {cell.id: cell for cell in written if cell.id not in found and cell.source.strip()}
    lines = {id: fingerprint(cell.source) for id, cell in loose.items()}
    before = {cell.id: above for above, cell in pairwise(written)}
    given_before = {id: above for above, id in pairwise(given)}

    def is_same(id: str, cell: NotebookNode) -> bool:
        return lines[cell.id] in (known[id].lines, current.get(id, known[id]).lines)

    def defines_it(id: str, cell: NotebookNode) -> bool:
        return id in given and defines(cell, given[id].role)

    def has_its_role(id: str, cell: NotebookNode) -> bool:
        return id in given and role(cell) == given[id].role != "-"

    def answers_it(id: str, cell: NotebookNode) -> bool:
        if not (id in given and given[id].role.startswith("answer-")):
            return False
        number = r"\.".join(re.findall(r"\d+", given[id].role))
        question = found.get(given_before.get(id, ""))
        labelled = re.match(rf"\W*(answer|question|q|a)\W*{number}\b", cell.source, re.IGNORECASE)
        follows = question is not None and before.get(cell.id) is question
        return cell.cell_type == "markdown" and bool(labelled or follows)

    def resembles_it(id: str, cell: NotebookNode) -> bool:
        ours = set(known[id].lines) - set(fingerprint(""))
        shared = len(ours.intersection(lines[cell.id]))
        return id in given and given[id].role == "-" and shared >= max(2, len(ours) / 2)

    tests: list[Callable[[str, NotebookNode], bool]]
    tests = [defines_it, is_same, has_its_role, resembles_it, answers_it]
    for test in tests:
        for id in [id for id in known if id not in found]:
            if (cell := next((c for c in loose.values() if test(id, c)), None)) is not None:
                found[id] = loose.pop(cell.id)
    return found


def successors(given: dict[str, Given], current: dict[str, Given]) -> dict[str, str]:
    """Old id to new, where an author has put an exercise in a new cell: its name says what it is.

    Not so a question's number, which may pass to another question.
    """
    new = {cell.role: id for id, cell in current.items() if id not in given}
    gone = {cell.role: id for id, cell in given.items() if id not in current}
    return {id: new[name] for name, id in gone.items() if name in new and name.isidentifier()}


def defines(cell: NotebookNode, name: str) -> bool:
    """Whether a code cell makes a function of this name. A variable of that name is no solution."""
    return _has_line(cell, rf"def +{re.escape(name)} *\(|{re.escape(name)} *= *lambda\b")


def makes(cell: NotebookNode, name: str) -> bool:
    """Whether a code cell makes a function, a table or anything else of this name."""
    return defines(cell, name) or _has_line(cell, rf"(\w+, *)*{re.escape(name)}(,[\w, ]*| *)=(?!=)")


def _has_line(cell: NotebookNode, start: str) -> bool:
    return cell.cell_type == "code" and bool(re.search(f"^({start})", cell.source, re.MULTILINE))
