"""When two results count as the same: lists or arrays alike, up to rounding."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from labkit.arrays import Floats

# Loose enough for float32, another order of summing, or a constant quoted to five digits.
RELATIVE, ABSOLUTE = 3e-5, 1e-6


def same(got: Any, expected: Any) -> bool:
    if got is None or expected is None:
        return got is expected
    if isinstance(expected, Mapping):
        return (
            isinstance(got, Mapping)
            and set(got) == set(expected)
            and all(same(got[key], expected[key]) for key in expected)
        )
    if isinstance(expected, tuple):
        return has_parts(got, len(expected)) and all(map(same, got, expected))
    numbers, expected_numbers = as_numbers(got), as_numbers(expected)
    if numbers is None or expected_numbers is None:
        return bool(as_array(got).tolist() == as_array(expected).tolist())
    return numbers.shape == expected_numbers.shape and np.allclose(
        numbers, expected_numbers, rtol=RELATIVE, atol=ABSOLUTE, equal_nan=True
    )


def has_parts(value: Any, count: int) -> bool:
    """Whether a value unpacks into `count` things, as `a, b = value` would."""
    is_sequence = isinstance(value, tuple | list) or (isinstance(value, np.ndarray) and value.ndim)
    return bool(is_sequence) and len(value) == count


def as_array(value: Any) -> np.ndarray:
    """The value as an array; one of text if its rows are ragged or hold other objects."""
    if isinstance(value, list) and "[...]" in repr(value):  # it holds itself: NumPy would hang
        return np.array(repr(value))
    try:
        array = np.asarray(value)
        if array.dtype == object:
            array = np.array(array.tolist())
    except (ValueError, TypeError):
        return np.array(repr(value))
    return array.astype(str) if array.dtype == object else array


def as_numbers(value: Any) -> Floats | None:
    array = as_array(value)
    return array.astype(float) if array.dtype.kind in "biuf" else None
