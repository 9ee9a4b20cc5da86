"""How near a wrong function is to being right: the guide to which edit to build on."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from labkit.exercises.attempt import Trial
from labkit.exercises.comparing import as_array, as_numbers


def nearness(trials: Sequence[Trial]) -> float:
    """From 0, where every case crashes, to 1, where every case passes."""
    by_case = float(np.mean([_of_trial(trial) for trial in trials]))
    return by_case + (1 - by_case) * 0.6 * _in_step(trials)


def _of_trial(trial: Trial) -> float:
    if trial.got.error or trial.expected.error:
        return trial.passed
    score = sum(_of_value(*pair) for pair in trial.parts.values()) / len(trial.parts)
    return 1 if score == 1 and trial.passed else 0.85 * score


def _of_value(got: Any, expected: Any) -> float:
    if got is None or expected is None:
        return 1 if got is expected else 0.1
    if isinstance(expected, tuple | dict):  # and `got` does not have its parts
        return 0.1
    got, expected = as_array(got), as_array(expected)
    if got.shape != expected.shape:
        return 0.25 if got.ndim == expected.ndim or got.size == expected.size else 0.15
    if got.dtype.kind not in "biuf" or expected.dtype.kind not in "biuf" or not got.size:
        return 1 if got.tolist() == expected.tolist() else 0.3
    got, expected = got.astype(float).ravel(), expected.astype(float).ravel()
    gaps = np.fmin(abs(got - expected) / (abs(got) + abs(expected) + 1e-9), 1)
    gaps[(got == expected) | (np.isnan(got) & np.isnan(expected))] = 0
    right = np.count_nonzero(gaps < 1e-5) / gaps.size
    if right == 1:
        return 1
    no_accident = ((gaps < 1e-5) & (expected != expected.round(1))).any()  # digits that agree
    return 0.3 + 0.25 * right + 0.2 * no_accident + 0.1 * (1 - gaps.sum() / gaps.size)


def _in_step(trials: Sequence[Trial]) -> float:
    """The share of the parts that are a fixed power of the right ones, up to sign and a size.

    Such results may be far off, and still be a single edit away.
    """
    ordinary = [trial for trial in trials if not trial.edge and not trial.got.error]
    if len(ordinary) < 3 or len({tuple(trial.parts) for trial in ordinary}) > 1:
        return 0
    return float(np.mean([_is_in_step(ordinary, name) for name in ordinary[0].parts]))


def _is_in_step(trials: list[Trial], part: str) -> bool:
    pairs = [tuple(map(as_numbers, trial.parts[part])) for trial in trials]
    if any(got is None or right is None or got.shape != right.shape for got, right in pairs):
        return False
    for power in (1, 2, 0.5, -1):
        ratios = [abs(got[right != 0]) ** power / abs(right[right != 0]) for got, right in pairs]  # type: ignore[index]
        if all(map(_is_one_simple_factor, ratios)):
            return True
    return False


def _is_one_simple_factor(ratios: np.ndarray) -> bool:
    if not ratios.size:
        return True
    if not 0 < ratios[0] < np.inf or np.ptp(ratios) > 1e-6 * ratios[0]:
        return False
    size = max(ratios[0], 1 / ratios[0])
    return bool(abs(size - round(size)) < 1e-6 or len(ratios) > 3)
