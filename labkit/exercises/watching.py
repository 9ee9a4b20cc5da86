"""Watching a learner's code run: how much work it does, and what it calls."""

import dis
import signal
import sys
import sysconfig
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from threading import current_thread, main_thread
from types import FrameType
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
    """A trace function: it works on every platform and thread."""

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
        self._timed = hasattr(signal, "setitimer") and current_thread() is main_thread()
        if self._timed:
            self._handler = signal.signal(signal.SIGVTALRM, self._on_timer)
            self._timer = signal.setitimer(signal.ITIMER_VIRTUAL, 0.05, 0.05)
        sys.settrace(self._on_call)
        return self

    def __exit__(self, *_: object) -> None:
        self._active = False
        sys.settrace(self._previous)
        if self._timed:
            signal.setitimer(signal.ITIMER_VIRTUAL, *self._timer)
            # The default action ends the process, and a last signal may be on its way.
            signal.signal(signal.SIGVTALRM, self._handler or signal.SIG_IGN)

    def _on_timer(self, _signal: int, frame: FrameType | None) -> None:
        """One line can run away too, as `np.array` does on a list that holds itself."""
        if self._active and frame and frame.f_code.co_filename != __file__:
            self._look()
            if self.stopped:
                raise self.stopped

    def _on_call(self, frame: FrameType, _event: str, _arg: object) -> Any:
        code, caller = frame.f_code, frame.f_back
        generated = code.co_filename == "<string>" and "__file__" in frame.f_globals  # a dataclass
        if is_learners(code.co_filename) and not generated:
            frame.f_trace_opcodes = any(spin in code.co_code for spin in _SPINS)
            return self._on_line
        from_learner = caller and caller.f_trace and is_learners(caller.f_code.co_filename)
        if from_learner and code.co_name != "__get__":  # which only looks a method up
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
        held = frame.f_locals
        inside = held.get("func") if "func" in code.co_freevars else None
        if "self" in held or "fit_method" in held:
            inside = type(held.get("self", held.get("estimator")))
        if inside is not None:
            module, name = inside.__module__, inside.__name__
    return f"{module}.{name}"


def _jumps_to_self() -> list[bytes]:
    """How this Python compiles `while True: pass`, if it is a jump that never starts a new line."""
    code = compile("while True: pass", "", "exec")
    jumps = [step for step in dis.get_instructions(code) if step.opcode in dis.hasjrel]
    return [code.co_code[j.offset : j.offset + 2] for j in jumps if j.argval == j.offset]


_SPINS = _jumps_to_self()
