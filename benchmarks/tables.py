"""The results of the races, as sections of Markdown."""

import os
import platform
from collections.abc import Iterable
from importlib.metadata import distributions
from operator import attrgetter
from statistics import median

from threadpoolctl import threadpool_info

from benchmarks.race import Result, Timing

LIBRARIES = ("numpy", "scipy", "scikit-learn", "faiss-cpu", "fastcluster", "mlxtend", "keras")
COLUMNS = ("Work", "labkit", "Fastest peer", "Ratio")
ByTopic = dict[str, list[Result]]


def line(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def table(columns: tuple[str, ...], rows: Iterable[str]) -> str:
    return "\n".join([line(*columns), "|---" * len(columns) + "|", *rows])


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def times(ratio: float) -> str:
    return f"{ratio:.0f}x" if ratio >= 10 else f"{ratio:.{1 if ratio >= 0.1 else 2}f}x"


def shown(timing: Timing) -> str:
    return duration(timing.seconds) + (f", {timing.megabytes:.0f} MB" * (timing.megabytes >= 1))


def row(result: Result) -> str:
    peer = min(result.peers, key=lambda name: result.peers[name].seconds)
    also = "".join(f" ({name} {duration(each.seconds)})" for name, each in result.also.items())
    missed = f", short of {result.target:g}x" if result.ratio < (result.target or 0) else ""
    theirs = f"{peer} {shown(result.peers[peer])}{also}"
    return line(result.work, shown(result.ours), theirs, times(result.ratio) + missed)


def labs_work(results: ByTopic) -> str:
    rows = [row(each) for topic in results.values() for each in topic if each.target]
    return f"## The labs' work\n\n{table(COLUMNS, rows)}" if rows else ""


def the_rest(results: ByTopic, in_full: bool) -> str:
    """The races with no goal: all of them, or else each topic's range and worst case."""
    rest = {topic: [each for each in found if not each.target] for topic, found in results.items()}
    if in_full:
        body = table(COLUMNS, (row(each) for found in rest.values() for each in found))
    else:
        columns = ("Topic", "Cases", "Ratios", "Median", "Worst case", *COLUMNS[1:])
        body = table(columns, (_summary(topic, found) for topic, found in rest.items() if found))
    return f"## Other sizes and other data\n\n{body}" if any(rest.values()) else ""


def _summary(topic: str, results: list[Result]) -> str:
    ratios = [each.ratio for each in results]
    span = f"{times(min(ratios))} to {times(max(ratios))}"
    worst = row(min(results, key=attrgetter("ratio")))
    return line(f"`{topic}`", len(results), span, times(median(ratios))) + worst.removeprefix("|")


def machine() -> str:
    versions = {each.name.lower(): each.version for each in distributions()}
    libraries = ", ".join(f"{name} {versions[name]}" for name in LIBRARIES if name in versions)
    kernels = {
        f"{pool.get('architecture')} on {pool['num_threads']} threads"
        for pool in threadpool_info()
        if pool["user_api"] == "blas"
    }
    return (
        f"Measured on {os.cpu_count()} cores ({platform.system()}, {platform.machine()}), with "
        f"Python {platform.python_version()}, {libraries}. BLAS: {', '.join(sorted(kernels))}."
    )
