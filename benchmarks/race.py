"""Timing labkit beside its peers: in turns, in one process, on answers that agree."""

import ctypes
import gc
import re
import statistics
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

Work = Callable[[], Any]
LEAST_ROUNDS, MOST_ROUNDS, ENOUGH_SECONDS = 3, 51, 2.0


@dataclass(frozen=True)
class Race:
    """One piece of work, as labkit and as each peer does it."""

    work: str
    ours: Work
    peers: Mapping[str, Work]
    agree: Callable[[Any, Any], Any] = np.allclose
    """Given our answer and a peer's, whether they are the same for this purpose."""
    target: float | None = None
    also: Mapping[str, Work] = field(default_factory=dict)
    """Timed and reported, but no peers: they do other work, or another algorithm."""


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float


def run(race: Race) -> dict[str, Timing]:
    """The median time and the peak extra memory of each contestant."""
    contestants = {"labkit": race.ours, **race.peers, **race.also}
    warm_ups = {name: _with_peak_memory(work) for name, work in contestants.items()}
    for name in race.peers:
        if not race.agree(warm_ups["labkit"][0], warm_ups[name][0]):
            raise AssertionError(f"{race.work}: labkit and {name} give different answers")
    times: dict[str, list[float]] = {name: [] for name in contestants}
    for rounds in range(1, MOST_ROUNDS + 1):
        for name, work in contestants.items():
            start = time.perf_counter()
            work()
            times[name].append(time.perf_counter() - start)
        if rounds >= LEAST_ROUNDS and sum(map(sum, times.values())) > ENOUGH_SECONDS:
            break
    return {name: Timing(statistics.median(times[name]), warm_ups[name][1]) for name in times}


def _with_peak_memory(work: Work) -> tuple[Any, float]:
    """The answer, and how far the process grew for it. Only Linux lets us reset the peak."""
    if sys.platform != "linux":
        return work(), float("nan")
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)  # or the work would reuse freed memory unseen
    Path("/proc/self/clear_refs").write_text("5")
    before = _peak_megabytes()
    return work(), _peak_megabytes() - before


def _peak_megabytes() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024
