"""`make bench`: run the races of each topic in benchmarks/races, and print Markdown tables.

`python -m benchmarks knn` runs one topic, and `python -m benchmarks knn:noise` only those of its
races whose name holds that word. `python -m benchmarks waits` times the notebooks and commands.
"""

import sys
from importlib import import_module
from pathlib import Path

from threadpoolctl import threadpool_info

from benchmarks.race import Race, Timing, run

TOPICS = sorted(path.stem for path in Path(__file__).with_name("races").glob("[a-z]*.py"))


def shown(timing: Timing) -> str:
    time = f"{timing.seconds:.2f} s" if timing.seconds >= 1 else f"{timing.seconds * 1000:.3g} ms"
    return f"{time}, {timing.megabytes:.0f} MB"


def row(race: Race) -> str:
    timings = run(race)
    ours = timings.pop("labkit")
    ratio = min(timings[name].seconds for name in race.peers) / ours.seconds
    others = "; ".join(f"{name} {shown(timing)}" for name, timing in timings.items())
    goal = f"{race.target:g}x{'' if ratio >= race.target else ', missed'}" if race.target else ""
    return f"| {race.work} | {shown(ours)} | {others} | **{ratio:.1f}x** | {goal} |"


def run_races(requests: list[str]) -> None:
    print("| Work | labkit | Peers | Ratio | Goal |\n|---|---|---|---|---|")
    for request in requests:
        topic, _, word = request.partition(":")
        if topic not in TOPICS:
            sys.exit(f"There is no topic {topic!r}. The topics are {', '.join(TOPICS)}.")
        for race in import_module(f"benchmarks.races.{topic}").races():
            if word in race.work:
                print(row(race), flush=True)
    print()
    for pool in threadpool_info():
        if pool["user_api"] == "blas":
            library = Path(pool["filepath"]).parent.name
            print(f"- {library}: {pool.get('architecture')} kernel, {pool['num_threads']} threads")


if __name__ == "__main__":
    requests = sys.argv[1:] or [*TOPICS, "waits"]
    if races := [request for request in requests if request != "waits"]:
        run_races(races)
    if "waits" in requests:
        import_module("benchmarks.waits").report()
