"""How well the checker leads a beginner to a slip: `python -m benchmarks.feedback [FILE] [-v]`."""

import json
import sys
import time
from pathlib import Path
from typing import Any

import pandas as pd

from labkit.exercises.catalogue import find_exercise
from labkit.exercises.checker import judge
from labkit.exercises.feedback import Result
from tests.exercises.learner import run_cell, solved_up_to

ATTEMPTS = Path(__file__).with_name("attempts.json")
OUTCOMES = ["labelled line", "other line", "named", "evidence only", "passed"]


def outcome(attempt: dict[str, Any], result: Result) -> str:
    if result.status != "wrong":
        return "passed"
    if result.lines:
        return "labelled line" if set(result.lines) & set(attempt["lines"]) else "other line"
    code, said = attempt["code"].splitlines(), result.mistake or ""
    crashes_there = any(f"`{code[line - 1].strip()}`" in said for line in attempt["lines"])
    listed = said in getattr(find_exercise(result.name), "mistakes", ())
    general = any(words in said for words in ("but not when", "its argument", "wrong order"))
    return "named" if crashes_there or listed or general else "evidence only"


def measure(attempt: dict[str, Any], verbose: bool) -> dict[str, Any]:
    name = attempt["exercise"]
    mended = judge(name, run_cell(attempt["fixed"], solved_up_to(name)), marking=True)
    namespace, start = run_cell(attempt["code"], solved_up_to(name)), time.perf_counter()
    result = judge(name, namespace)
    seconds, found = time.perf_counter() - start, outcome(attempt, result)
    if verbose and (found != "labelled line" or not mended):
        print(f"--- {found}: {name}, lines {attempt['lines']}: {attempt['what']}")
        print(*result.sentences, *(lead.advice for lead in result.leads), sep="\n")
        print(*([] if mended else ["The mended version fails:", *mended.sentences]), flush=True)
    return {"slips": attempt["slips"], "outcome": found, "seconds": seconds, "mended": bool(mended)}


def main(arguments: list[str]) -> None:
    path = next((Path(each) for each in arguments if each != "-v"), ATTEMPTS)
    rows = pd.DataFrame(measure(each, "-v" in arguments) for each in json.loads(path.read_bytes()))
    table = pd.crosstab(rows["slips"], rows["outcome"]).reindex(columns=OUTCOMES, fill_value=0)
    print(table.assign(attempts=table.sum(axis=1)).to_string())
    print(f"mended versions accepted: {rows['mended'].sum()} of {len(rows)}")
    print(f"seconds: median {rows['seconds'].median():.2f}, longest {rows['seconds'].max():.2f}")


if __name__ == "__main__":
    main(sys.argv[1:])
