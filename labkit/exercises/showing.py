"""A failing case and its values, as short text."""

from typing import Any

import numpy as np

from labkit.exercises.attempt import Trial
from labkit.exercises.calling import Outcome

LONGEST_VALUE = 900  # characters


def example(trial: Trial) -> dict[str, str]:
    values = {name: shown(value) for name, value in trial.given.items()}
    if trial.got.printed:
        values["it printed"] = _shortened(trial.got.printed.rstrip())
    for name, after in zip(trial.given, trial.got.arguments):
        if name in trial.modified:
            values[f"{name} after"] = shown(after)
    return {
        **values,
        "you gave": _ending(trial.got, trial),
        "expected": _ending(trial.expected, trial),
    }


def _ending(outcome: Outcome, trial: Trial) -> str:
    parts, expected = trial.exercise.parts, trial.expected.value
    if outcome.stopped:
        return "no answer: it was still running"
    if outcome.error:
        return _shortened(f"{type(outcome.error).__name__}: {outcome.error}")
    if isinstance(outcome.value, tuple) and len(outcome.value) == len(parts):
        return shown(dict(zip(parts, outcome.value)))
    if isinstance(outcome.value, dict) and isinstance(expected, dict):
        in_order = {key: None for key in expected if key in outcome.value}
        return shown(in_order | outcome.value)
    return shown(outcome.value)


def shown(value: Any) -> str:
    if isinstance(value, dict):
        return "\n".join(_hanging(f"{key} = ", shown(part)) for key, part in value.items())
    if isinstance(value, np.ndarray):
        tiny = value.dtype.kind == "f" and bool(((value != 0) & (abs(value) < 1e-30)).any())
        text = np.array2string(
            value, precision=4, suppress_small=not tiny, separator=", ", threshold=80
        )
        return _shortened(text + ("  (uint8)" if value.dtype == np.uint8 else ""))
    if isinstance(value, list | tuple) and "[...]" not in repr(value):  # it may hold itself
        items = [shown(item) for item in value]
        inside = (",\n" if any("\n" in item for item in items) else ", ").join(items)
        opening, closing = "[]" if isinstance(value, list) else "()"
        return _shortened(_hanging(opening, inside) + closing)
    if isinstance(value, np.generic):
        value = value.item()
    return repr(float(f"{value:.6g}")) if isinstance(value, float) else _shortened(repr(value))


def _hanging(label: str, text: str) -> str:
    return label + text.replace("\n", "\n" + " " * len(label))


def _shortened(text: str) -> str:
    start = "\n".join(text[:LONGEST_VALUE].split("\n")[:20])
    return text if start == text else start + " ..."
