"""What a function's source reveals, without running it."""

import ast
import inspect
import linecache
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FunctionType

from IPython.core.getipython import get_ipython
from IPython.core.inputtransformer2 import TransformerManager

from labkit.exercises.exercise import Function
from labkit.exercises.watching import is_learners

LOOPS = (ast.For, ast.While, ast.comprehension)
HIDDEN_LOOPS = {"apply_along_axis", "frompyfunc", "map", "vectorize"}


@dataclass(frozen=True)
class Source:
    """A function as it was written, with its `def` on line 1."""

    lines: list[str]
    tree: ast.FunctionDef
    def_line: int
    """Where it starts in its cell."""


def undecorated(function: Function) -> Function:
    """The function under any decorators, whether or not they use `functools.wraps`."""
    function = inspect.unwrap(getattr(function, "pyfunc", function))
    if isinstance(function, FunctionType) and "<locals>" in function.__qualname__:
        held = inspect.getclosurevars(function).nonlocals.values()
        inner = [each for each in held if isinstance(each, FunctionType) and each is not function]
        if len(inner) == 1 and is_learners(inner[0].__code__.co_filename):
            return undecorated(inner[0])
    return function


def source_of(function: Function) -> Source | None:
    code = getattr(undecorated(function), "__code__", None)
    return _source(code, code.co_filename) if code else None


@lru_cache(maxsize=256)
def _source(code: CodeType, filename: str) -> Source | None:
    text = "".join(linecache.getlines(filename))
    if not text and filename.startswith("<timed"):  # `%%time` keeps no source
        cells = [c for c in cells_run() if f"def {code.co_name}(" in c]
        text = cells[-1].partition("\n")[2] if cells else ""
    for node in ast.walk(parsed_cell(text)):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
            if first == code.co_firstlineno:
                lines = text.split("\n")[node.lineno - 1 : node.end_lineno]
                own = textwrap.dedent("\n".join(lines))
                body = parsed_cell(own).body
                if body and isinstance(body[0], ast.FunctionDef):
                    return Source(own.split("\n"), body[0], node.lineno)
    return None


def cells_run() -> list[str]:
    """What this kernel has run so far, the running cell included."""
    shell = get_ipython()
    return shell.history_manager.input_hist_raw if shell and shell.history_manager else []


def parsed_cell(source: str) -> ast.Module:
    """A cell's code, magics and all. It is empty if the cell is not valid."""
    for translate in (str, TransformerManager().transform_cell):
        try:
            return ast.parse(translate(source))
        except SyntaxError:
            continue
    return ast.Module([], [])


def names_read(tree: ast.AST) -> set[str]:
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {node.id for node in names if isinstance(node.ctx, ast.Load)}


def parameters(function: Function) -> tuple[str, ...]:
    code = getattr(undecorated(function), "__code__", None)
    return code.co_varnames[: code.co_argcount] if code else ()


def unread_parameters(function: Function) -> list[str]:
    source = source_of(function)
    if not source:
        return []
    updated = [node.target for node in ast.walk(source.tree) if isinstance(node, ast.AugAssign)]
    read = names_read(source.tree) | {node.id for node in updated if isinstance(node, ast.Name)}
    return [name for name in parameters(function) if name not in read]


def globals_read(function: Function) -> set[str]:
    """The outside names that a function uses, itself or through the helpers beside it."""
    namespace = getattr(undecorated(function), "__globals__", {})
    found: set[str] = set()
    waiting = [function]
    while waiting:
        each = undecorated(waiting.pop())
        names, source = set(_names(getattr(each, "__code__", None))), source_of(each)
        for name in (names & names_read(source.tree) if source else names) - found:
            found.add(name)
            helper = namespace.get(name)
            if callable(helper) and getattr(undecorated(helper), "__globals__", None) is namespace:
                waiting.append(helper)
    return found


def is_blank(function: Function) -> bool:
    """Whether the body is still a stub, `pass` or `...`: it uses no argument and no other name."""
    if not parameters(function) or globals_read(function) - {"NotImplementedError"}:
        return False
    if source_of(function):
        return len(unread_parameters(function)) == len(parameters(function))
    code = undecorated(function).__code__  # without its source, a stub is known by its shortness
    return bool(code.co_names) or len(code.co_code) <= len((lambda: None).__code__.co_code) + 2


def has_loop(function: Function) -> bool:
    source = source_of(function)
    return source is not None and any(
        isinstance(node, LOOPS) or getattr(node, "attr", getattr(node, "id", "")) in HIDDEN_LOOPS
        for node in ast.walk(source.tree)
    )


def _names(code: object) -> Iterator[str]:
    if isinstance(code, CodeType):
        yield from code.co_names
        for constant in code.co_consts:  # comprehensions and inner functions
            yield from _names(constant)
