"""Calling a learner's function so that nothing it does can harm the check."""

import io
import re
import sys
import traceback
import warnings
from contextlib import redirect_stderr, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from labkit.exercises.exercise import Arguments, Function
from labkit.exercises.watching import Stopped, Watch, is_learners


@dataclass
class Outcome:
    """What one call did."""

    arguments: Arguments
    """The copies that the function was given, as it left them."""
    value: Any = None
    error: BaseException | None = None
    printed: str = ""
    watch: Watch = field(default_factory=Watch)

    @property
    def stopped(self) -> bool:
        return isinstance(self.error, Stopped)

    @property
    def lines(self) -> tuple[str, ...]:
        """The learner's own lines that led to the error, outermost first."""
        own = [frame for frame in self._frames() if is_learners(frame.filename)]
        return tuple(dict.fromkeys(frame.line for frame in own if frame.line))

    @property
    def refused(self) -> bool:
        """Whether the error came from a `raise` statement, and so was meant."""
        frames = self._frames()
        return bool(frames) and bool(
            re.search(r"\b(raise|assert)\b|Error\(|^$", frames[-1].line or "")
        )

    def _frames(self) -> list[traceback.FrameSummary]:
        return list(traceback.extract_tb(self.error.__traceback__)) if self.error else []


def call(function: Function, arguments: Arguments = (), watch: Watch | None = None) -> Outcome:
    outcome, printed = Outcome(deepcopy(arguments), watch=watch or Watch()), io.StringIO()
    stdin, sys.stdin = sys.stdin, io.StringIO()
    try:
        # nbgrader gives no marks to a cell that writes to stderr, so nothing may get out.
        with (
            redirect_stdout(printed),
            redirect_stderr(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
            outcome.watch,
        ):
            outcome.value = function(*outcome.arguments)
    except (Exception, Stopped, SystemExit) as error:
        outcome.error = error
    finally:
        sys.stdin = stdin
    outcome.printed = printed.getvalue()
    return outcome
