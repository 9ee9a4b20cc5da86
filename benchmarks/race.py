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
MOST_ROUNDS = 25
LONG = 4.0  # seconds: work this long gains too little from a warm-up to be run again


@dataclass(frozen=True)
class Race:
    """One piece of work, as labkit and as each peer does it."""

    work: str
    ours: Work
    peers: Mapping[str, Work]
    agree: Callable[[Any, Any], Any] = np.allclose
    """Given our answer and a peer's, whether they are the same for this purpose."""
    target: float | None = None
    """The ratio to reach. The races that have one are the labs' work."""
    also: Mapping[str, Work] = field(default_factory=dict)
    """Timed and reported, but no peers: they do other work, or another algorithm."""


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Result:
    work: str
    target: float | None
    ours: Timing
    peers: Mapping[str, Timing]
    also: Mapping[str, Timing]

    @property
    def ratio(self) -> float:
        return min(each.seconds for each in self.peers.values()) / self.ours.seconds


def run(race: Race) -> Result:
    """The median time and the peak extra memory of each contestant."""
    contestants = {"labkit": race.ours, **race.peers, **race.also}
    answers, first = {}, {}
    for name, work in contestants.items():
        answers[name], first[name] = _warm_up(work)
    for name in race.peers:
        if not race.agree(answers["labkit"], answers[name]):
            raise AssertionError(f"{race.work}: labkit and {name} give different answers")
    enough = 1.5 if race.target else 0.3  # seconds for each contestant
    times = {name: [each.seconds] if each.seconds > LONG else [] for name, each in first.items()}
    for _ in range(MOST_ROUNDS):
        for name, work in contestants.items():
            if sum(times[name]) < enough:
                times[name].append(_timed(work)[1])
    timings = {
        name: Timing(statistics.median(times[name]), first[name].megabytes) for name in times
    }
    peers, also = ({name: timings[name] for name in group} for group in (race.peers, race.also))
    return Result(race.work, race.target, timings["labkit"], peers, also)


def _timed(work: Work) -> tuple[Any, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def _warm_up(work: Work) -> tuple[Any, Timing]:
    """The answer, its time, and how far the process grew. Only Linux lets us reset the peak."""
    if sys.platform != "linux":
        answer, seconds = _timed(work)
        return answer, Timing(seconds, 0)
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)  # or the work would reuse freed memory unseen
    Path("/proc/self/clear_refs").write_text("5")
    before = _peak_megabytes()
    answer, seconds = _timed(work)
    return answer, Timing(seconds, _peak_megabytes() - before)


def _peak_megabytes() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024
