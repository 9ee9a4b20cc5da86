"""The distances that decide. They come from differences, so large offsets cancel exactly."""

import numpy as np

from labkit.arrays import Floats, Ints
from labkit.models.shortcuts.blocks import CACHED_VALUES, blocks


def pair_distances(train: Floats, rows: Ints, queries: Floats, asking: Ints) -> Floats:
    """The distance from each of `train[rows]` to the matching one of `queries[asking]`."""
    are_bytes = train.dtype == queries.dtype == np.uint8
    measure = _squared_for_bytes if are_bytes else _squared
    squared = np.empty(len(rows))
    for part in blocks(len(rows), train.shape[1], CACHED_VALUES * (8 if are_bytes else 1)):
        squared[part] = measure(train.take(rows[part], axis=0), queries.take(asking[part], axis=0))
    return np.sqrt(squared)


def _squared(A: Floats, B: Floats) -> Floats:
    gaps = np.subtract(A, B, dtype=np.float64)
    return np.square(gaps, out=gaps).sum(axis=1)


def _squared_for_bytes(A: Floats, B: Floats) -> Floats:
    """The same numbers, several times sooner: float32 adds whole numbers exactly below 2²⁴."""
    gaps = np.maximum(A, B)
    gaps -= np.minimum(A, B)
    gaps = gaps.astype(np.float32)
    squared = np.vecdot(gaps, gaps)
    return squared if squared.max() < 2**24 else _squared(A, B)
