"""Keeping a learner's code working while the text around it changes."""

import ast
import re
import warnings
from collections.abc import Iterable


def same_program(one: str, other: str) -> bool:
    """Whether two cells differ in nothing but comments, layout and docstrings."""
    return one == other or _outline(one) == _outline(other) != []


def dropped_imports(before: Iterable[str], after: Iterable[str], learners: str) -> list[str]:
    """The imports that the cells had before and lack after, and that the learner's code names."""
    used, remaining = set(re.findall(r"(?<![.\w])\w+", learners)), _imports(after)
    return [line for name, line in _imports(before).items() if name in used - remaining.keys()]


def _outline(source: str) -> list[str]:
    statements = _parsed(source)
    for node in statements:
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None:
            del node.body[0]
    return [ast.dump(node) for node in statements]


def _imports(cells: Iterable[str]) -> dict[str, str]:
    """Each imported name, and a line that imports it alone."""
    lines = {}
    statements = [node for source in cells if "import" in source for node in _parsed(source)]
    for node in statements:
        if isinstance(node, ast.If | ast.Try):  # as Keras is imported
            statements += node.body
        elif isinstance(node, ast.Import | ast.ImportFrom):
            start = f"from {node.module} " if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                name = alias.asname or alias.name.partition(".")[0]
                lines[name] = f"{start}import {ast.unparse(alias)}"
    return lines


def _parsed(source: str) -> list[ast.stmt]:
    """A cell's statements, or none if it is not Python. A magic is read as a bare string."""
    plain = re.sub(r"(?m)^( *)([%!].*)", lambda magic: magic[1] + repr(magic[2]), source)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(plain).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
