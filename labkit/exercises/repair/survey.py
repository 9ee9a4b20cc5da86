"""What a run of a function shows: the lines reached, and the kind of each value on the way.

Knowing the kinds spares most edits: a count is not transposed, and a table is not a row number.
"""

import ast
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from types import FrameType
from typing import Any

import numpy as np

from labkit.exercises.exercise import Namespace
from labkit.exercises.repair.edit import Slot, applied, expression

ARRAYS = ("vector", "table")
NUMBERS = ("int", "float")
LineHook = Callable[[FrameType, str], None]


def kind_of(value: Any) -> str:
    if isinstance(value, np.ndarray) and value.ndim:
        return "vector" if value.ndim == 1 else "table"
    if isinstance(value, list | range | set):
        return "table" if kind_of(next(iter(value), None)) in ARRAYS else "vector"
    for kind, types in [("bool", bool | np.bool_), ("int", int | np.integer)]:
        if isinstance(value, types):
            return kind
    return "float" if isinstance(value, float | np.floating) else "other"


@dataclass(eq=False)
class Site:
    """An expression in its place."""

    node: ast.expr
    slot: Slot
    parent: ast.AST
    statement: ast.stmt
    kind: str = "unknown"

    @cached_property
    def text(self) -> str:
        return ast.unparse(self.node)

    @property
    def is_read(self) -> bool:
        return not isinstance(getattr(self.node, "ctx", None), ast.Store | ast.Del)

    @property
    def is_called(self) -> bool:
        return isinstance(self.parent, ast.Call) and self.parent.func is self.node

    @cached_property
    def names(self) -> list[str]:
        return [node.id for node in ast.walk(self.node) if isinstance(node, ast.Name)]


@dataclass
class Survey:
    tree: ast.FunctionDef
    tools: list[str]
    """The lab's earlier functions of one argument, such as `sigmoid`."""
    constants: list[str]
    """The numbers in the worked solution."""
    sites: list[Site] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)
    """The kind of each local name."""
    reached: set[int] = field(default_factory=set)

    def take(self, run: Callable[[Namespace, LineHook], object]) -> "Survey":
        """`run` calls the tree as it stands, with these extra globals and this hook."""
        sites = list(_sites(self.tree, self.tree))

        def seen(number: int, value: Any) -> Any:
            sites[number].kind = kind_of(value)
            return value

        def on_line(frame: FrameType, event: str) -> None:
            if frame.f_code.co_filename == EDITED:
                self.reached.add(frame.f_lineno)
                if event == "return":
                    found = frame.f_locals.items()
                    self.variables |= {n: kind_of(v) for n, v in found if n.isidentifier()}

        probes = []
        for number, site in enumerate(sites):
            if site.is_read and not isinstance(site.node, ast.Starred | ast.Slice):
                probe: Any = expression(f"_seen({number}, 0)", site.node.lineno)
                probe.args[1] = site.node
                probes.append((site.slot, probe))
        with applied(probes):
            run({"_seen": seen}, on_line)
        self.sites = [site for site in sites if site.node.lineno in self.reached]
        return self

    @cached_property
    def text(self) -> str:
        return ast.unparse(self.tree)

    @cached_property
    def reads(self) -> Counter[str]:
        names = (node for node in ast.walk(self.tree) if isinstance(node, ast.Name))
        return Counter(node.id for node in names if isinstance(node.ctx, ast.Load))

    @cached_property
    def parameters(self) -> list[str]:
        return [argument.arg for argument in self.tree.args.args]

    def named(self, *kinds: str) -> list[str]:
        return [name for name, kind in self.variables.items() if kind in kinds]

    @cached_property
    def sizes(self) -> list[str]:
        arrays = [name for name in self.parameters if self.variables.get(name) in ARRAYS]
        tables = [name for name in arrays if self.variables[name] == "table"]
        return [f"len({name})" for name in arrays] + [f"{name}.shape[1]" for name in tables]

    @cached_property
    def phrases(self) -> dict[str, str]:
        """The kinds of the short expressions. Missing code often stands elsewhere already."""
        shapes = ast.Subscript | ast.Call | ast.BinOp
        short = (s for s in self.sites if isinstance(s.node, shapes) and len(s.names) <= 4)
        return {site.text: site.kind for site in short if site.kind in ARRAYS + NUMBERS}


EDITED = "<edited function>"


def _sites(node: ast.AST, statement: ast.stmt) -> Iterator[Site]:
    for name, value in ast.iter_fields(node):
        if name in ("decorator_list", "returns", "annotation"):
            continue
        many = isinstance(value, list)
        for place, child in enumerate(value if many else [value]):
            is_text = isinstance(getattr(child, "value", None), str)
            if isinstance(child, ast.AST) and not (is_text or isinstance(child, ast.JoinedStr)):
                if isinstance(child, ast.expr):
                    yield Site(child, (value, place) if many else (node, name), node, statement)
                yield from _sites(child, child if isinstance(child, ast.stmt) else statement)
