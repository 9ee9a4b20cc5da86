"""Watching a learner's code run: how much work it does, and what it calls."""

import dis
import sys
import sysconfig
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import psutil

from labkit.paths import CHECKS

REFERENCE = "worked solution of "  # with its name, the file name of the code
_NOT_THE_LEARNERS = (sysconfig.get_path("stdlib"), str(Path(__file__).parents[1]), str(CHECKS))
MEGABYTE = 2**20


class Stopped(BaseException):
    """Ends a run that is past its budget. Not an Exception, so `except Exception` lets it by."""


class NeverEnds(Stopped):
    pass


class TooLarge(Stopped):
    pass


@dataclass(frozen=True)
class Budget:
    """The work that one call may do. Wall time is no part of it: machines get busy and pause."""

    lines: int = 4_000_000
    seconds: float = 5
    """Of this thread's processor time, for loops whose every turn is slow."""
    megabytes: int = 256


@lru_cache(maxsize=4096)
def is_learners(filename: str) -> bool:
    library = filename.startswith((*_NOT_THE_LEARNERS, "<frozen", REFERENCE))
    return not (library or "-packages" in filename)


@dataclass
class Watch:
    """A trace function: it works on every platform and thread, and interrupts no library's code."""

    budget: Budget = Budget()
    on_line: Callable[[FrameType, str], None] | None = None
    lines: int = 0
    calls: set[str] = field(default_factory=set)
    """The functions from elsewhere that the learner's code called, with their modules."""
    stopped: type[Stopped] | None = None

    def __enter__(self) -> "Watch":
        self._previous, self._active = sys.gettrace(), True
        self._next_look = time.perf_counter() + 0.002
        self._start: tuple[float, int] | None = None
        self._modules = len(sys.modules)
        sys.settrace(self._on_call)
        return self

    def __exit__(self, *_: object) -> None:
        self._active = False
        sys.settrace(self._previous)

    def _on_call(self, frame: FrameType, _event: str, _arg: object) -> Any:
        code, caller = frame.f_code, frame.f_back
        if is_learners(code.co_filename):
            frame.f_trace_opcodes = _may_spin(code)
            return self._on_line
        if caller and caller.f_trace and is_learners(caller.f_code.co_filename):
            self.calls.add(_full_name(frame))
        return None

    def _on_line(self, frame: FrameType, event: str, _arg: object) -> Any:
        self.lines += 1
        if self.on_line:
            self.on_line(frame, event)
        if self.lines > self.budget.lines:
            self.stopped = self.stopped or NeverEnds
        elif time.perf_counter() > self._next_look:
            self._look()
        if self.stopped and event in ("line", "opcode"):
            frame.f_trace = _Rearm(self, frame)  # type: ignore[assignment]
            raise self.stopped
        return None  # which leaves the frame's trace function in place

    def _look(self) -> None:
        """Time and memory are slow to ask for, so this is done only now and then."""
        now = (time.thread_time(), psutil.Process().memory_info().rss)
        if self._start is None or len(sys.modules) != self._modules:  # an import is not a loop
            self._start, self._modules = now, len(sys.modules)
        seconds, grown = (after - before for after, before in zip(now, self._start))
        if grown > self.budget.megabytes * MEGABYTE:
            self.stopped = TooLarge
        elif seconds > self.budget.seconds:
            self.stopped = self.stopped or NeverEnds
        self._next_look = time.perf_counter() + 0.002


class _Rearm:
    """Python drops a trace function that raises, after which a bare `except:` would loop on.

    It drops this object with it, and so puts the watch back on.
    """

    def __init__(self, watch: Watch, frame: FrameType) -> None:
        self.watch, self.frame = watch, frame

    def __del__(self) -> None:
        if self.watch._active:
            self.frame.f_trace = self.watch._on_line
            sys.settrace(self.watch._on_call)


def _full_name(frame: FrameType) -> str:
    """What the learner called. A method goes by its object's class, and a wrapper by its inside."""
    code = frame.f_code
    if code.co_filename.startswith(REFERENCE):
        return code.co_filename
    module, name = frame.f_globals.get("__name__", ""), code.co_name
    if module.startswith(("sklearn", "labkit")):
        inside = frame.f_locals.get("func") if "func" in code.co_freevars else None
        if "self" in frame.f_locals:
            inside = type(frame.f_locals["self"])
        if inside is not None:
            module, name = inside.__module__, inside.__name__
    return f"{module}.{name}"


@lru_cache(maxsize=256)
def _may_spin(code: CodeType) -> bool:
    """`while True: pass` jumps to itself, and so never starts a new line."""
    return any(
        step.opcode in dis.hasjrel and step.argval == step.offset
        for step in dis.get_instructions(code)
    )
