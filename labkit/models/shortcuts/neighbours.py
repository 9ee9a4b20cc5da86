"""The k nearest rows, exactly as a plain loop in float64 would find them.

Rough distances shortlist, and true ones decide. Where the rough ones rule out too little, those
queries are searched again with a sketch made for them.
"""

import numpy as np

from labkit.arrays import Bools, Floats, Ints
from labkit.models.shortcuts.blocks import blocks, map_blocks
from labkit.models.shortcuts.distances import pair_distances
from labkit.models.shortcuts.shortlist import Shortlister
from labkit.models.shortcuts.sketch import Sketch, main_axes, middle_of

FEW_QUERIES = 3  # sketching the training rows costs as much as measuring them this often
BLOCK_PAIRS, BLOCK_QUERIES = 2**24, (32, 512)  # 64 MB of rough distances at a time


def nearest_rows(train: Floats, queries: Floats, k: int) -> tuple[Floats, Ints]:
    """Each query's k nearest as (distances, rows), nearest first; ties go to the earlier row."""
    train, queries = np.ascontiguousarray(train), np.ascontiguousarray(queries)  # to pick rows fast
    if shift := _shift_into_range(train, queries):
        train, queries = (np.ldexp(table.astype(float), shift) for table in (train, queries))
    distances, rows, crowded = _search(train, queries, k, main_axes(train, len(queries), k))
    if crowded.any():
        kept = _first_copies(train, k)
        distances[crowded], found = _search_in_groups(train[kept], queries[crowded], k)
        rows[crowded] = kept[found]
    return np.ldexp(distances, -shift), rows


def _search(
    train: Floats, queries: Floats, k: int, axes: Floats | None = None
) -> tuple[Floats, Ints, Bools]:
    """Distances and rows, and which queries were crowded, so that theirs are not final."""
    if len(queries) <= FEW_QUERIES:
        distances, rows = zip(*(_measure_every_row(train, query, k) for query in queries))
        return np.array(distances), np.array(rows), np.zeros(len(queries), bool)
    shortlister = Shortlister(train, k, Sketch(middle_of(queries), axes))

    def search_block(block: slice) -> tuple[Floats, Ints, Bools]:
        asking, rows, distances, crowded = shortlister.shortlist(queries[block])
        best = _first_of_each(asking, rows, distances, k)
        return distances[best], rows[best], crowded

    size = int(np.clip(BLOCK_PAIRS // len(train), *BLOCK_QUERIES))
    distances, rows, crowded = zip(*map_blocks(search_block, blocks(len(queries), values=size)))
    return np.concatenate(distances), np.concatenate(rows), np.concatenate(crowded)


def _measure_every_row(train: Floats, query: Floats, k: int) -> tuple[Floats, Ints]:
    every = np.arange(len(train))
    distances = pair_distances(train, every, query[None], np.zeros_like(every))
    near = every[distances <= np.partition(distances, k - 1)[k - 1]]
    rows = near[np.argsort(distances[near], kind="stable")[:k]]
    return distances[rows], rows


def _first_of_each(asking: Ints, rows: Ints, distances: Floats, k: int) -> Ints:
    """For each query, the places of its k best pairs: by distance, and then by row."""
    keys = asking, np.unique(distances, return_inverse=True)[1], rows
    # Packed into one whole number, the three keys sort sooner than they do with `np.lexsort`.
    order = np.argsort(np.ravel_multi_index(keys, [int(key.max()) + 1 for key in keys]))
    counts = np.bincount(asking)
    return order[(counts.cumsum() - counts)[:, None] + np.arange(k)]


def _search_in_groups(train: Floats, queries: Floats, k: int) -> tuple[Floats, Ints]:
    """Halve the crowded queries until each group has a centre near enough to be precise."""
    distances, rows, crowded = _search(train, queries, k)
    if crowded.any():
        left = np.flatnonzero(crowded)
        widest = np.ptp(queries[left], axis=0).argmax()
        for half in np.array_split(left[np.argsort(queries[left, widest])], min(2, len(left))):
            distances[half], rows[half] = _search_in_groups(train, queries[half], k)
    return distances, rows


def _first_copies(train: Floats, k: int) -> Ints:
    """The rows that can be neighbours at all: of equal rows, only the first k."""
    whole_rows = train.view(f"V{train[0].nbytes}").ravel()
    order = np.argsort(whole_rows, kind="stable")
    in_order = whole_rows[order]
    return np.sort(np.concatenate([order[:k], order[k:][in_order[k:] != in_order[:-k]]]))


def _shift_into_range(*tables: Floats) -> int:
    """The power of two, a factor that changes no digit, that lets float32 hold the squares."""
    largest = max(max(float(table.max()), -float(table.min())) for table in tables)
    exponent = int(np.frexp(largest)[1])
    return 0 if -10 < exponent <= 48 else 48 - exponent
