"""Counting codes and looking them up, for all the columns of a table at once.

Column j has `sizes[j]` codes, from 0. Each code of each column has its own *slot*: the first
column's come first, then the second's, and so on. So one long row holds a value for them all.
"""

import numpy as np
from scipy.sparse import csr_array

from labkit.arrays import Floats, Ints
from labkit.models.shortcuts.blocks import CACHED_VALUES, blocks


def first_slots(sizes: Ints) -> Ints:
    return np.cumsum(sizes) - sizes


def tally(codes: Ints, sizes: Ints) -> Ints:
    """How many rows fall in each slot."""
    starts, counts = first_slots(sizes), np.zeros(sizes.sum(), int)
    if codes.max() <= 1:  # counting ones is adding, which is many times quicker
        in_a_byte = blocks(len(codes), values=255)  # bytes add up quickest
        ones = np.sum([codes[block].sum(axis=0, dtype=np.uint8) for block in in_a_byte], 0, int)
        counts[starts], counts[starts + 1] = len(codes) - ones, ones
        return counts
    for block in blocks(len(codes), len(sizes), max(CACHED_VALUES, 2 * len(counts))):
        slots = np.add(codes[block], starts, dtype=int)
        counts += np.bincount(slots.ravel("K"), minlength=len(counts))
    return counts


def add_up(values: Floats, codes: Ints, sizes: Ints) -> Floats:
    """For each row of codes, the sum of the finite `values` (classes x slots) in its slots."""
    starts, by_slot = first_slots(sizes), np.ascontiguousarray(values.T)
    parts = [codes[block] for block in blocks(len(codes), len(sizes))]
    if codes.max() <= 1:  # a choice between two values is a straight line in the code
        at_zero, slopes = by_slot[starts].sum(axis=0), by_slot[starts + 1] - by_slot[starts]
        return at_zero + np.vstack([part.astype(float) @ slopes for part in parts])
    return np.vstack([_indicators(part, starts, len(by_slot)) @ by_slot for part in parts])


def _indicators(codes: Ints, starts: Ints, width: int) -> csr_array:
    """A sparse table, rows x slots, with a 1 in each slot that the row falls in."""
    slots = np.add(codes, starts, dtype=int).ravel()
    row_ends = np.arange(0, codes.size + 1, len(starts))
    return csr_array((np.ones(codes.size), slots, row_ends), shape=(len(codes), width))
