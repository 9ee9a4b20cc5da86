"""`make bench`: print the tables of docs/performance.md.

`python -m benchmarks knn` runs one topic of benchmarks/races, and `knn:noise` only those of its
races whose name holds that word. `waits` times the notebooks and commands, and `waits:06` one lab.
Each result goes to stderr as it comes, and the tables go to stdout.
"""

import sys
import traceback
from collections.abc import Iterator
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path
from time import perf_counter

from benchmarks import tables
from benchmarks.race import Result, run

RACES = sorted(path.stem for path in Path(__file__).with_name("races").glob("[a-z]*.py"))
TOPICS = ["waits", *RACES]


def results_of(topic: str, word: str) -> Iterator[Result]:
    for race in import_module(f"benchmarks.races.{topic}").races():
        if word in race.work:
            yield (result := run(race))
            print(tables.row(result), flush=True)


def main(requests: list[str]) -> None:
    asked = [request.partition(":") for request in requests or TOPICS]
    if unknown := [topic for topic, *_ in asked if topic not in TOPICS]:
        sys.exit(f"There is no topic {unknown[0]!r}. The topics are {', '.join(TOPICS)}.")
    sections: list[str] = []
    results: dict[str, list[Result]] = {}
    failed = []
    with redirect_stdout(sys.stderr):
        for topic, _, word in asked:
            start = perf_counter()
            try:
                if topic == "waits":
                    sections.append(import_module("benchmarks.waits").report(word))
                else:
                    results.setdefault(topic, []).extend(results_of(topic, word))
            except Exception:  # the other topics' figures are still worth having
                traceback.print_exc()
                failed.append(topic)
            print(f"{topic} took {perf_counter() - start:.0f} s")
    sections += [tables.labs_work(results), tables.the_rest(results, in_full=bool(requests))]
    print(*filter(None, sections), tables.machine(), sep="\n\n")
    if failed:
        sys.exit(f"These topics failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main(sys.argv[1:])
