"""Calling a learner's function so that nothing it does can harm the check."""

import dis
import io
import sys
import time
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from types import FrameType
from typing import Any

from labkit.exercises.exercise import Arguments, Function

# The cases take milliseconds. Counting steps too keeps a slow import or a busy machine from
# looking like an endless loop; the longer waits are for loops whose every turn is slow.
PATIENCE = {200_000: 2.0, 3000: 6.0, 0: 30.0}  # the seconds allowed, once so many steps have run


class NeverEnds(BaseException):
    """Stops an endless loop. Not an Exception, so that `except Exception` lets it through."""


@dataclass
class Outcome:
    """What one call did."""

    arguments: Arguments
    """The copies that the function was given, as it left them."""
    value: Any = None
    error: BaseException | None = None
    lines: tuple[str, ...] = ()
    """The learner's own lines that led to the error, outermost first."""
    refused: bool = False
    """Whether the error came from a `raise` statement, and so was meant."""
    printed: str = ""


def call(function: Function, arguments: Arguments = ()) -> Outcome:
    outcome, printed = Outcome(deepcopy(arguments)), io.StringIO()
    namespace = getattr(function, "__globals__", None)
    try:
        # nbgrader gives no marks to a cell that writes to stderr, so nothing may get out.
        with (
            redirect_stdout(printed),
            redirect_stderr(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
            _stopping_endless_loops(namespace),
        ):
            outcome.value = function(*outcome.arguments)
    except (Exception, NeverEnds, SystemExit) as error:
        outcome.error = error
        outcome.lines = _own_lines(error, namespace)
        outcome.refused = _was_raised_on_purpose(error)
    outcome.printed = printed.getvalue()
    return outcome


@contextmanager
def _stopping_endless_loops(namespace: object) -> Iterator[None]:
    # A trace function works on every platform and thread, and interrupts no library's code.
    start, steps, soonest = time.monotonic(), 0, min(PATIENCE.values())

    def trace(frame: FrameType, _event: str, _arg: object) -> Any:
        nonlocal steps
        if frame.f_globals is not namespace:
            return None
        frame.f_trace_opcodes = True  # `while True: pass` never starts a new line
        steps += 1
        elapsed = time.monotonic() - start
        if elapsed > soonest and any(steps > n and elapsed > s for n, s in PATIENCE.items()):
            raise NeverEnds
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(previous)


def _own_lines(error: BaseException, namespace: object) -> tuple[str, ...]:
    steps = traceback.walk_tb(error.__traceback__)
    own = traceback.StackSummary.extract(step for step in steps if step[0].f_globals is namespace)
    return tuple(dict.fromkeys(frame.line for frame in own if frame.line))


def _was_raised_on_purpose(error: BaseException) -> bool:
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    return bool(last and dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] == "RAISE_VARARGS")
