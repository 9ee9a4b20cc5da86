"""The worked notebooks' solutions as functions: `right.fit_line(x, y)`."""

import ast
from functools import cache
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from labkit.exercises.exercise import Function, lab_of
from labkit.worked import find_lab


class _Solutions:
    def __getattr__(self, name: str) -> Function:
        if name.startswith("_"):  # tools probe any object for such names
            raise AttributeError(name)
        return _namespace(lab_of(name).number)[name]


right = _Solutions()


@cache
def _namespace(lab_number: str) -> dict[str, Any]:
    """Run a lab's solution cells, after those of its imports that they use."""
    lab = find_lab(lab_number)
    solutions = ast.parse("\n".join(lab.solutions.values()))
    used = {node.id for node in ast.walk(solutions) if isinstance(node, ast.Name)}
    solutions.body[:0] = [
        node
        for source in lab.code
        if "import" in source
        for node in ast.parse(TransformerManager().transform_cell(source)).body
        if isinstance(node, ast.Import | ast.ImportFrom)
        and any((alias.asname or alias.name.partition(".")[0]) in used for alias in node.names)
    ]
    namespace: dict[str, Any] = {}
    exec(compile(solutions, f"<solutions of lab {lab_number}>", "exec"), namespace)
    return namespace
