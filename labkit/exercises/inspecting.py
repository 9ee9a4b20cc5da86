"""What a function's compiled code reveals, without running it."""

import dis
from collections.abc import Iterator
from types import CodeType
from typing import Any

from labkit.exercises.exercise import Function


def parameters(function: Function) -> tuple[str, ...]:
    code = getattr(function, "__code__", None)
    return code.co_varnames[: code.co_argcount] if code else ()


def unread_parameters(function: Function) -> list[str]:
    read = _names_loaded(function, ("LOAD_FAST", "LOAD_DEREF"))
    return [name for name in parameters(function) if name not in read]


def globals_read(function: Function) -> set[str]:
    """The outside names that a function uses, itself or through the helpers beside it."""
    namespace = getattr(function, "__globals__", {})
    found: set[str] = set()
    waiting = [function]
    while waiting:
        for name in _names_loaded(waiting.pop(), ("LOAD_GLOBAL",)) - found:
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


def _names_loaded(function: Function, operations: tuple[str, ...]) -> set[str]:
    names: set[str] = set()
    for step in _instructions(getattr(function, "__code__", None)):
        if any(operation in step.opname for operation in operations):
            # From Python 3.13, one instruction may handle two names.
            names.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    return names


def _instructions(code: object) -> Iterator[dis.Instruction]:
    if isinstance(code, CodeType):
        yield from dis.get_instructions(code)
        for constant in code.co_consts:  # comprehensions and inner functions
            yield from _instructions(constant)
