"""Checking the exercises in a saved notebook, without running its experiments."""

import ast
import dis
import json
import re
import sys
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from labkit.exercises.calling import call
from labkit.exercises.checker import judge
from labkit.exercises.reference import right
from labkit.worked import find_lab, read_lab

DEFINITIONS = (
    ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign
)


def names_in(code: CodeType, operations: tuple[str, ...]) -> set[str]:
    inner = [names_in(c, operations) for c in code.co_consts if isinstance(c, CodeType)]
    return {s.argval for s in dis.get_instructions(code) if s.opname in operations}.union(*inner)


def statuses(path: Path) -> dict[str, str]:
    names = list(find_lab(path.name).solutions)
    getattr(right, names[0])  # a lab that cannot run on this machine says so here
    try:
        cells = read_lab(path).code
    except (ValueError, LookupError, TypeError):
        raise ValueError("the file is damaged, and is no longer a notebook") from None
    namespace: dict[str, Any] = {"__name__": "__main__"}
    for statement in _needed_for(set(names), _definitions(cells, names)):
        call(FunctionType(statement, namespace))  # one that fails costs only what needs it

    def status(name: str) -> str:
        if callable(namespace.get(name)):
            return judge(name, namespace, explain=False).status
        return "wrong" if name in namespace else "not attempted"

    return {name: status(name) for name in names}


def _definitions(cells: list[str], exercises: list[str]) -> list[CodeType]:
    """Each top-level import, function and assignment, compiled alone."""
    compiled = []
    for cell in cells:
        try:
            body = ast.parse(TransformerManager().transform_cell(cell)).body
            compiled += [_compiled(node) for node in body if isinstance(node, DEFINITIONS)]
        except SyntaxError:
            broken = [name for name in exercises if re.search(rf"\bdef +{name}\b", cell)]
            compiled += [_compiled(ast.parse(f"{name} = None").body[0]) for name in broken]
    return compiled


def _compiled(statement: ast.stmt) -> CodeType:
    return compile(ast.Module([statement], []), "<notebook>", "exec")


def _needed_for(names: set[str], statements: list[CodeType]) -> list[CodeType]:
    """The statements that define these names, and those that they need in turn."""
    defined = [names_in(statement, ("STORE_NAME",)) for statement in statements]
    while True:
        needed = [
            code
            for code, its_names in zip(statements, defined)
            if its_names & names or ("*",) in code.co_consts  # `import *` might give any name
        ]
        used = names.union(*(names_in(code, ("LOAD_NAME", "LOAD_GLOBAL")) for code in needed))
        if used == names:
            return needed
        names = used


if __name__ == "__main__":
    notebook, verdicts = map(Path, sys.argv[1:])
    sys.path.append(str(notebook.parent))  # the learner's own modules, as in JupyterLab
    try:
        verdicts.write_text(json.dumps(statuses(notebook)))
    except (ValueError, OSError, ImportError) as error:
        sys.exit(str(error).splitlines()[0])
