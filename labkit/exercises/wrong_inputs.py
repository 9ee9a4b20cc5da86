"""Wrong versions that any exercise has: the right function, given the wrong input."""

from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from labkit.exercises.exercise import Function

ROWS_USED = {
    "Your result is what the first {unit} alone would give.": slice(1),
    "Your result is what the last {unit} alone would give.": slice(-1, None),
    "Your result leaves out the first {unit}.": slice(1, None),
    "Your result leaves out the last {unit}.": slice(-1),
}


def general_wrong_versions(solution: Function, given: dict[str, Any]) -> dict[str, Function]:
    """The solution on only some of the rows, or with two arguments changing places."""
    names = list(given)
    arrays = [i for i, value in enumerate(given.values()) if _is_array(value)]
    versions: dict[str, Function] = {}
    for i, j in combinations(arrays, 2):
        sentence = f"Your result is right for `{names[i]}` and `{names[j]}` in each other's place."
        versions[sentence] = partial(_swapped, solution, i, j)
    for length in {len(given[names[i]]) for i in arrays}:
        alike = [i for i in arrays if len(given[names[i]]) == length]
        first = names[alike[0]]
        unit = f"{'row' if given[first].ndim > 1 else 'entry'} of `{first}`"
        for sentence, rows in ROWS_USED.items():
            versions[sentence.format(unit=unit)] = partial(_on_rows, solution, alike, rows)
    return versions


def _is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.ndim > 0


def _swapped(solution: Function, i: int, j: int, *arguments: Any) -> Any:
    return solution(*(arguments[{i: j, j: i}.get(place, place)] for place in range(len(arguments))))


def _on_rows(solution: Function, places: list[int], rows: slice, *arguments: Any) -> Any:
    return solution(*(value[rows] if i in places else value for i, value in enumerate(arguments)))
