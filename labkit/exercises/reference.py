"""The worked notebooks' solutions as functions: `right.fit_line(x, y)`."""

import ast
import linecache
from functools import cache

from labkit.exercises.catalogue import CannotCheck, lab_of
from labkit.exercises.exercise import Function, Namespace
from labkit.exercises.inspecting import names_read, parsed_cell
from labkit.exercises.watching import REFERENCE
from labkit.worked import Lab, checksum, find_lab


class _Solutions:
    def __getattr__(self, name: str) -> Function:
        if name.startswith("_"):  # tools probe any object for such names
            raise AttributeError(name)
        return _solution(name)


right = _Solutions()


def refuse_if_edited(lab: Lab) -> None:
    """Whoever works in the worked notebook would otherwise be checked against their own edit."""
    for name, cell in lab.solution_cells.items():
        stored = cell.metadata.get("labkit", {}).get("checksum")
        if stored and stored != checksum(cell.source):
            raise CannotCheck(
                f"The worked solution of `{name}` has been edited in {lab.path}, so there is "
                "nothing sound to check against. Copy your code into your own notebook (`labkit "
                f"start` makes one), restore the file with `git restore notebooks/{lab.path.name}` "
                "or by installing labkit again, and restart the kernel. "
                "(An author who meant the edit runs `make notebooks`.)"
            )


@cache
def _solution(name: str) -> Function:
    """Run the definitions that a solution needs, and no others: some import TensorFlow."""
    definitions = _definitions(lab_of(name).number)
    needed, waiting = set(), {name}
    while waiting:
        needed |= waiting
        read = set().union(*(names_read(definitions[each]) for each in waiting))
        waiting = read & definitions.keys() - needed
    module = ast.Module([node for each, node in definitions.items() if each in needed], [])
    namespace: Namespace = {}
    text = ast.unparse(module)
    linecache.cache[REFERENCE + name] = (len(text), None, text.splitlines(keepends=True), name)
    exec(compile(text, REFERENCE + name, "exec"), namespace)
    return namespace[name]


@cache
def _definitions(lab_number: str) -> dict[str, ast.stmt]:
    """A lab's imports, and the functions in its solution cells, by the name that each gives."""
    lab = find_lab(lab_number)
    found: dict[str, ast.stmt] = {}
    for source in lab.code:
        if source in lab.solutions.values():
            body = ast.parse(source).body
            found |= {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
        for node in ast.walk(parsed_cell(source)) if "import" in source else ():
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    found.setdefault(alias.asname or alias.name.partition(".")[0], node)
    return found
