"""Categorical naive Bayes on a table of 0s and 1s, for all the features at once."""

import numpy as np

from labkit.arrays import Floats, Ints
from labkit.models.shortcuts.blocks import blocks


def count_flags(codes: Ints, starts: Ints, n_slots: int) -> Ints:
    """Counting ones is adding, and bytes add up quickest."""
    parts = [codes[block].sum(axis=0, dtype=np.uint8) for block in blocks(len(codes), values=255)]
    counts, ones = np.zeros(n_slots, int), np.sum(parts, axis=0, dtype=int)
    counts[starts], counts[starts + 1] = len(codes) - ones, ones
    return counts


def add_up_flags(values: Floats, codes: Ints, starts: Ints) -> Floats:
    """A choice between two values is a straight line in the code, so it is a matrix product."""
    at_zero, slopes = values[starts].sum(axis=0), values[starts + 1] - values[starts]
    return at_zero + np.vstack([codes[b].astype(float) @ slopes for b in blocks(*codes.shape)])
