"""The earlier cells that a cell needs, and that were skipped while an exercise was unfinished."""

import ast
import builtins
import linecache
from collections.abc import Iterator
from types import FrameType

from labkit.exercises.inspecting import cells_run, globals_read, names_read, parsed_cell
from labkit.worked import Lab


def skipped_cell(caller: FrameType, lab: Lab) -> tuple[str, str] | None:
    """A name that the caller's `if` needs and lacks, and the source of the cell that makes it."""
    cell = parsed_cell("".join(linecache.getlines(caller.f_code.co_filename)))
    namespace = caller.f_globals
    for statement in cell.body:
        if isinstance(statement, ast.If) and statement.lineno == caller.f_lineno:
            block = ast.Module(statement.body, [])
            needed = names_read(block)
            for function in [namespace[name] for name in needed if name in namespace]:
                needed |= globals_read(function) if _is_defined_in(function, namespace) else set()
            own = {node.arg for node in ast.walk(block) if isinstance(node, ast.arg)}
            own |= _made_first(block)
            return _first_maker(needed - own - namespace.keys() - vars(builtins).keys(), lab)
    return None


def _is_defined_in(function: object, namespace: object) -> bool:
    return getattr(function, "__globals__", None) is namespace


def _made_first(block: ast.AST) -> set[str]:
    names = (node for node in ast.walk(block) if isinstance(node, ast.Name))
    stored = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    return stored | set(_names_made(block))


def _first_maker(lacking: set[str], lab: Lab) -> tuple[str, str] | None:
    for source in [*cells_run()[:-1], *lab.code] if lacking else []:
        for name in sorted(lacking.intersection(_names_made(parsed_cell(source)))):
            return name, source
    return None


def _names_made(node: ast.AST) -> Iterator[str]:
    """The notebook's own variables and functions that this code would define."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from _names_made(child)
