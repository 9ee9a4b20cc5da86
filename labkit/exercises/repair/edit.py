"""One small change to a function's syntax tree, made in place and then taken back."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

Slot = tuple[Any, Any]  # a node and the name of a field, or a list and a position
Change = tuple[Slot, Any]
Options = Iterator[tuple[float, str]]  # what a rule gives: the cost and the text of new code


@dataclass(eq=False)
class Edit:
    cost: float
    """How unlikely the slip is that this would mend. Each point halves the odds."""
    line: int
    question: str
    """What kind of thing to look at, without the fix."""
    advice: Callable[[], str]
    """The fix itself."""
    make: Callable[[], Sequence[Change]]
    """Most edits are never tried, so their words and nodes are made on demand."""

    @cached_property
    def changes(self) -> Sequence[Change]:
        return self.make()


@contextmanager
def applied(changes: Sequence[Change]) -> Iterator[None]:
    before = [(slot, _swap(slot, value)) for slot, value in changes]
    try:
        yield
    finally:
        for slot, value in reversed(before):
            _swap(slot, value)


def changes_of(edits: Sequence[Edit]) -> list[Change]:
    return [change for edit in edits for change in edit.changes]


def statement(text: str, line: int) -> Any:
    """New code, which counts as part of the learner's line that it stands in for."""
    return ast.parse("\n" * (line - 1) + text).body[0]


def expression(text: str, line: int) -> ast.expr:
    return statement(f"_[{text}]", line).value.slice  # in brackets, a slice parses too


def bracketed(node: ast.AST) -> str:
    return f"({ast.unparse(node)})"


def _swap(slot: Slot, value: Any) -> Any:
    holder, key = slot
    if isinstance(holder, list):
        old, holder[key] = holder[key], value
    else:
        old = getattr(holder, key)
        setattr(holder, key, value)
    return old
