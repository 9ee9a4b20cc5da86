"""The k nearest rows of a large table: lower bounds make a shortlist, exact distances decide."""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from labkit.arrays import Floats, Ints
from labkit.models.shortcuts.blocks import blocks, map_blocks, one_blas_thread
from labkit.models.shortcuts.bounds import middle_of, pair_squares, rough_rows

Search = Callable[[Floats, Floats, int], tuple[Floats, Ints]]
FEW_QUERIES = 3  # preparing the bounds costs as much as measuring every row this often
BLOCK_PAIRS = 2**24  # 64 MB of bounds at a time
SAMPLE_ROWS, ENOUGH_VARIANCE = 1500, 0.85  # for the principal axes


def nearest_by_bounds(train: Floats, queries: Floats, k: int, plain: Search) -> tuple[Floats, Ints]:
    """What `plain` returns. It is left the queries for which the bounds rule out too little."""
    train, queries = np.ascontiguousarray(train), np.ascontiguousarray(queries)
    if len(queries) <= FEW_QUERIES:
        asking, every = np.indices((len(queries), len(train))).reshape(2, -1)
        distances = np.sqrt(pair_squares(train, every, queries, asking))
        radius = np.partition(distances.reshape(len(queries), -1), k - 1)[:, k - 1]
        return _best(asking, every, distances, radius, k)
    distances, rows = _search(train, queries, k, _main_axes(train, len(queries), k), np.float32)
    if len(left := np.flatnonzero(rows[:, 0] < 0)):
        # Either many rows are equal, or float32 is too coarse, as for clusters far apart.
        kept = _first_copies(train, k)
        distances[left], found = _search(train[kept], queries[left], k, None, np.float64)
        rows[left] = np.where(found < 0, -1, kept[found])
    left = np.flatnonzero(rows[:, 0] < 0)
    for block in blocks(len(left), len(train), BLOCK_PAIRS // 4):
        distances[left[block]], rows[left[block]] = plain(train, queries[left[block]], k)
    return distances, rows


def _search(
    train: Floats, queries: Floats, k: int, axes: Floats | None, dtype: Any
) -> tuple[Floats, Ints]:
    """Distances and rows. A query whose shortlist is too long gets -1 for its rows.

    The training rows are dealt into piles, as cards are. The least bound in a pile can rule out the
    whole pile, so most bounds are read just once.
    """
    # A projection misjudges the order more, so it takes more guesses to get a tight radius.
    n_guesses = k if axes is None else min(len(train), k + k // 2 + 4)
    depth = min(32, max(1, len(train) // (12 * n_guesses)))
    n_piles, origin = -(-len(train) // depth), middle_of(queries)
    # Rows (-2b, |b|², 1) times rows (a, 1, |a|²) give the whole formula in one product.
    width = train.shape[1] if axes is None else axes.shape[1]
    table = np.ones((depth * n_piles, width + 2), dtype)
    table[len(train) :, -2] = np.finfo(dtype).max / 2  # these only fill up the last piles
    scratch = threading.local()

    def fill(block: slice) -> None:
        b, squares, _ = rough_rows(_centred(train[block], origin, dtype), axes, dtype)
        part = table[: len(train)][block]
        part[:, :-2], part[:, -2] = -2 * b, squares

    def search(block: slice) -> tuple[Floats, Ints]:
        a, squares, _ = rough_rows(_centred(queries[block], origin, dtype), axes, dtype)
        a = np.column_stack([a, np.ones_like(squares), squares])
        bounds = getattr(scratch, "bounds", None)  # fresh memory is slow, so reuse the last block's
        if bounds is None or bounds.shape[1] != len(a):
            bounds = scratch.bounds = np.empty((depth, len(a), n_piles), dtype)
        least = np.full_like(bounds[0], np.inf)
        for layer, products in zip(np.split(table, depth), bounds):
            np.matmul(a, layer.T, out=products)
            np.minimum(least, products, out=least)  # now, while they are still in the cache
        bounds = bounds.reshape(depth, -1)  # a column for each cell of `least`

        def measure(layers: Ints, cells: Ints) -> list[Any]:
            asking, rows = cells // n_piles, layers * n_piles + cells % n_piles
            return [asking, rows, np.sqrt(pair_squares(train, rows, queries[block], asking))]

        # Any k rows give a radius that holds the k nearest, and good guesses give a small one.
        piles = np.argpartition(least, n_guesses - 1)[:, :n_guesses]
        cells = (piles + n_piles * np.arange(len(a))[:, None]).ravel()
        guesses = measure(layers := bounds.take(cells, axis=1).argmin(axis=0), cells)
        bounds[layers, cells] = np.inf  # not to be measured twice
        radius = np.sort(guesses[2].reshape(len(a), -1))[:, k - 1]

        limit = (radius**2).astype(dtype)
        is_open = least <= limit[:, None]
        excess = is_open.sum(axis=1) - (3 * n_guesses + 20 + n_piles // 4)
        crowded = (excess > 0) & (excess.mean() > 0)  # a few long shortlists are cheap to measure
        is_open[crowded] = False
        cells = np.flatnonzero(is_open)
        layers, at = np.nonzero(bounds.take(cells, axis=1) <= limit[cells // n_piles])
        asking, rows, distances = map(np.concatenate, zip(guesses, measure(layers, cells[at])))
        distances, rows = _best(asking, rows, distances, radius, k)
        return distances, np.where(crowded[:, None], -1, rows)

    map_blocks(fill, blocks(len(train), train.shape[1], 2**19))
    size = int(np.clip(BLOCK_PAIRS * 4 // table.itemsize // len(train), 32, 512))
    distances, rows = zip(*map_blocks(search, blocks(len(queries), values=size)))
    return np.concatenate(distances), np.concatenate(rows)


def _centred(rows: Floats, origin: Floats, dtype: Any) -> Floats:
    return np.subtract(rows, origin, dtype=np.result_type(rows, origin, dtype))


def _best(
    asking: Ints, rows: Ints, distances: Floats, radius: Floats, k: int
) -> tuple[Floats, Ints]:
    """Of these (query, row) pairs, each query's k best: by distance, and then by row."""
    inside = distances <= radius[asking]
    asking, rows, distances = asking[inside], rows[inside], distances[inside]
    keys, counts = (asking, np.unique(distances, return_inverse=True)[1], rows), np.bincount(asking)
    # Packed into one whole number, the three keys sort sooner than they do with `np.lexsort`.
    order = np.argsort(np.ravel_multi_index(keys, [int(key.max()) + 1 for key in keys]))
    best = order[(counts.cumsum() - counts)[:, None] + np.arange(k)]
    return distances[best], rows[best]


def _first_copies(train: Floats, k: int) -> Ints:
    """The rows that can be neighbours at all: of equal rows, only the first k."""
    whole_rows = train.view(f"V{train[0].nbytes}").ravel()
    order = np.argsort(whole_rows, kind="stable")
    in_order = whole_rows[order]
    return np.sort(np.concatenate([order[:k], order[k:][in_order[k:] != in_order[:-k]]]))


def _main_axes(train: Floats, n_queries: int, k: int) -> Floats | None:
    """A few axes that hold most of the variance, if there are such and they repay the finding."""
    # More axes cost time on every row, and save it on the rows that come close to the k nearest.
    count = min(126 if len(train) > 500 * k else 190, train.shape[1] // 4)
    if count < 32 or min(len(train), n_queries) < SAMPLE_ROWS:
        return None
    sample = train[:: len(train) // SAMPLE_ROWS]
    sample = sample - sample.mean(axis=0, dtype=float)
    sample = (sample / (np.linalg.norm(sample) or 1)).astype(np.float32)
    axes = sample[:: len(sample) // count][:count].T
    with one_blas_thread():  # in such small steps, threads mostly wait for each other
        for _ in range(2):  # power iteration: the covariance turns any axes towards the principal
            axes = np.linalg.qr((sample.T @ (sample @ axes)).astype(float)).Q.astype(np.float32)
            if np.linalg.norm(sample @ axes) ** 2 < ENOUGH_VARIANCE:
                return None
    return axes
