"""What a function's compiled code reveals, without running it."""

import dis
from collections.abc import Iterator
from types import CodeType
from typing import Any

from labkit.exercises.exercise import Function


def parameters(function: Function) -> tuple[str, ...]:
    code = _code(function)
    return code.co_varnames[: code.co_argcount] if code else ()


def unread_parameters(function: Function) -> list[str]:
    read = names_in(_code(function), ("LOAD_FAST", "LOAD_DEREF"))
    return [name for name in parameters(function) if name not in read]


def globals_read(function: Function) -> set[str]:
    """The outside names that a function uses, itself or through the helpers beside it."""
    namespace = getattr(function, "__globals__", {})
    found: set[str] = set()
    waiting = [function]
    while waiting:
        for name in names_in(_code(waiting.pop()), ("LOAD_GLOBAL",)) - found:
            found.add(name)
            helper: Any = namespace.get(name)
            if getattr(helper, "__globals__", None) is namespace:
                waiting.append(helper)
    return found


def is_blank(function: Function) -> bool:
    """Whether the body is still a stub, `pass` or `...`: it uses no argument and no other name."""
    unread = unread_parameters(function)
    return len(unread) == len(parameters(function)) > 0 and globals_read(function) <= {
        "NotImplementedError"
    }


def names_in(code: CodeType | None, operations: tuple[str, ...]) -> set[str]:
    """The names that these kinds of instruction handle, inner functions included."""
    names: set[str] = set()
    for step in _instructions(code):
        if any(operation in step.opname for operation in operations):
            # From Python 3.13, one instruction may handle two names.
            names.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    return names


def _code(function: Function) -> CodeType | None:
    return getattr(function, "__code__", None)


def _instructions(code: object) -> Iterator[dis.Instruction]:
    if isinstance(code, CodeType):
        yield from dis.get_instructions(code)
        for constant in code.co_consts:  # comprehensions and inner functions
            yield from _instructions(constant)
