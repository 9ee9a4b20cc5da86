"""Lab 06's exercises: k-means."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.random import Generator

from labkit.arrays import Floats, Ints
from labkit.exercises.cases import numbers, unbalanced_labels
from labkit.exercises.exercise import Arguments, Exercise
from labkit.exercises.reference import right

SHAPES = [(4, 3, 2), (11, 4, 3), (40, 3, 5)]  # points, columns and centres
WHOLE = np.array([[0, 1], [1, 3], [10, 4], [13, 9]])
TWO_COLUMNS = "You use only the first two columns. A distance is summed over all of them."
SUM_FIRST = "You add up a point's differences before squaring, so they can cancel. Square first."


def _points_and_centres(rng: Generator) -> list[Arguments]:
    return [(numbers(rng, n, d), numbers(rng, k, d)) for n, d, k in SHAPES]


def _labelled(rng: Generator) -> list[Arguments]:
    return [
        (X, unbalanced_labels(rng, len(X), range(len(centres))), centres)
        for X, centres in _points_and_centres(rng)
    ]


def _gaps(X: Floats, centres: Floats) -> Floats:
    return X[:, None] - centres


def _squared(X: Floats, centres: Floats) -> Floats:
    return right.squared_to_centres(X, centres)


SQUARED_TO_CENTRES = Exercise(
    "squared_to_centres",
    cases=_points_and_centres,
    hints=[
        "Each centre gives one column of the result. Work out one column first.",
        "For one centre, `(X - centre) ** 2` has the shape of `X`. Add along each row.",
        "Collect `((X - centre) ** 2).sum(axis=1)` for each centre in a list, and give the list "
        "to `np.column_stack`.",
    ],
    mistakes={
        "These are the distances themselves. Leave out the square root, or square the norm.": (
            lambda X, centres: np.sqrt(_squared(X, centres))
        ),
        "You have a row per centre. It should be a row per point, and a column per centre.": (
            lambda X, centres: _squared(centres, X)
        ),
        SUM_FIRST: lambda X, centres: _gaps(X, centres).sum(axis=2) ** 2,
        "The differences are not squared.": lambda X, centres: _gaps(X, centres).sum(axis=2),
        "You add the sizes of the differences. Add their squares.": (
            lambda X, centres: abs(_gaps(X, centres)).sum(axis=2)
        ),
        "You subtract the squares. Subtract first, and square the difference.": (
            lambda X, centres: _gaps(X**2, centres**2).sum(axis=2)
        ),
        "You average over the columns. A squared distance is their sum.": (
            lambda X, centres: _squared(X, centres) / X.shape[1]
        ),
        "You add down the columns, over the points. Add along each row, with `axis=1`.": (
            lambda X, centres: (_gaps(X, centres) ** 2).sum(axis=0).T
        ),
        "You get one total for each centre. Give the sum `axis=1`, to keep the points apart.": (
            lambda X, centres: _squared(X, centres).sum(axis=0, keepdims=True)
        ),
        "Each centre's whole table is added into one number. Give the sum `axis=1`.": (
            lambda X, centres: _squared(X, centres).sum(axis=0)
        ),
        "The squared differences are not added up. Sum them along each row.": (
            lambda X, centres: np.hstack([(X - centre) ** 2 for centre in centres])
        ),
        "Only the centre is squared: put brackets round the subtraction.": (
            lambda X, centres: _gaps(X, centres**2).sum(axis=2)
        ),
        "You return the first centre's column alone. Is `return` inside the loop?": (
            lambda X, centres: _squared(X, centres)[:, 0]
        ),
        "You subtract all the centres from `X` at once, and their shapes differ. Take one centre "
        "at a time.": lambda X, centres: X - centres,
        TWO_COLUMNS: lambda X, centres: _squared(X[:, :2], centres[:, :2]),
    },
)


def _one_best_for_all(X: Floats, centres: Floats) -> list[int]:
    table = _squared(X, centres)
    return [int(table[: row + 1].argmin()) % len(centres) for row in range(len(X))]


ASSIGN = Exercise(
    "assign",
    cases=lambda rng: [*_points_and_centres(rng), (numbers(rng, 90, 5), numbers(rng, 6, 5))],
    hints=[
        "`squared_to_centres` gives a row for each point. Where in its row is the least value?",
        "`np.argmin` finds that position. With no `axis`, it searches the whole table at once.",
        "Give `np.argmin` the table and `axis=1`, for one answer per row.",
    ],
    mistakes={
        "Each point gets its farthest centre. Take the least distance.": (
            lambda X, centres: _squared(X, centres).argmax(axis=1)
        ),
        "You find each centre's nearest point. Search along the other axis.": (
            lambda X, centres: _squared(X, centres).argmin(axis=0)
        ),
        "You find one position in the whole table. Give `argmin` an axis, for a label per point.": (
            lambda X, centres: _squared(X, centres).argmin()
        ),
        "You return the least squared distances. `argmin` gives their positions.": (
            lambda X, centres: _squared(X, centres).min(axis=1)
        ),
        "You return the least distances. Return which centre each belongs to.": (
            lambda X, centres: np.sqrt(_squared(X, centres).min(axis=1))
        ),
        "You return the nearest centres themselves. Return their numbers.": (
            lambda X, centres: centres[right.assign(X, centres)]
        ),
        "Your labels count from 1. The first centre is number 0.": (
            lambda X, centres: right.assign(X, centres) + 1
        ),
        "You measure by the sizes of the differences. Use the sum of their squares.": (
            lambda X, centres: abs(_gaps(X, centres)).sum(axis=2).argmin(axis=1)
        ),
        "The differences are not squared, so a very negative one counts as near.": (
            lambda X, centres: _gaps(X, centres).sum(axis=2).argmin(axis=1)
        ),
        SUM_FIRST: lambda X, centres: abs(_gaps(X, centres).sum(axis=2)).argmin(axis=1),
        TWO_COLUMNS: lambda X, centres: right.assign(X[:, :2], centres[:, :2]),
        "A point keeps the label of the one before, unless it beats every distance so far. Start "
        "the best distance afresh for each point.": _one_best_for_all,
        "A tie goes to the later centre. Replace the best so far only by a strictly nearer one.": (
            lambda X, centres: len(centres) - 1 - right.assign(X, centres[::-1])
        ),
    },
    edge_cases={
        "two centres are equally near": (
            np.array([[2.0, 1], [9, 8]]),
            np.array([[9.0, 9], [1, 1], [3, 1]]),
        ),
        "the distances are very large": (WHOLE * 1e6, np.array([[3e6, 0], [9e6, 9e6]])),
    },
    indices=True,
)


def _centres_by(rule: Callable[[Floats], Floats], X: Floats, labels: Ints, k: int) -> Floats:
    return np.array([rule(X[labels == j]) for j in range(k)])


def _filling_empty_with(value: float, X: Floats, labels: Ints, centres: Floats) -> Floats:
    return right.update_centres(X, labels, np.full(centres.shape, value))


def _in_place(X: Floats, labels: Ints, centres: Floats) -> Floats:
    centres[:] = right.update_centres(X, labels, centres)
    return centres


NO_MEAN = "An empty cluster's centre becomes NaN, the mean of nothing. It should stay where it was."
AT_ORIGIN = "An empty cluster's centre jumps to the origin. It should stay where it was."
FRACTIONS = "Whole-number centres lose the means' fractions: begin with `centres.astype(float)`."
NO_AXIS = "`mean` with no axis averages all of a cluster's values into one number"

UPDATE_CENTRES = Exercise(
    "update_centres",
    cases=_labelled,
    hints=[
        "Copy the centres. Then loop over the cluster numbers, and replace one row at a time.",
        "`members = X[labels == j]` are the points of cluster `j`. Their mean needs a value for "
        "each column.",
        "`if len(members) > 0:` set row `j` of the copy to `members.mean(axis=0)`.",
    ],
    mistakes={
        f"{NO_AXIS}, which fills its whole row. Use `axis=0`.": lambda X, labels, centres: (
            _centres_by(np.mean, X, labels, len(centres))[:, None] + 0 * centres
        ),
        f"{NO_AXIS}. Use `axis=0`, for a mean of each column.": (
            lambda X, labels, centres: _centres_by(np.mean, X, labels, len(centres))
        ),
        "You add each cluster's points up, but do not divide by their number.": (
            lambda X, labels, centres: _centres_by(lambda A: A.sum(axis=0), X, labels, len(centres))
        ),
        "You divide each cluster's sum by the number of all the points. Use its own size.": (
            lambda X, labels, centres: _centres_by(
                lambda A: A.sum(axis=0) / len(X), X, labels, len(centres)
            )
        ),
        "You take each cluster's median. k-means takes the mean.": lambda X, labels, centres: (
            _centres_by(lambda A: np.median(A, axis=0), X, labels, len(centres))
        ),
        "Every centre is the mean of all the points. Pick out each cluster's own first.": (
            lambda X, labels, centres: X.mean(axis=0) + 0 * centres
        ),
        "Only the first centre moves. Is `return` inside the loop?": lambda X, labels, centres: (
            right.update_centres(X[labels == 0], labels[labels == 0], centres)
        ),
        "The last centre never moves. Does your loop stop one short? Use `range(len(centres))`.": (
            lambda X, labels, centres: [*right.update_centres(X, labels, centres)[:-1], centres[-1]]
        ),
        "The centres come back unmoved. Do you store the means, and return the new array?": (
            lambda X, labels, centres: centres
        ),
        "You assign the points afresh. Use the `labels` that you are given.": (
            lambda X, labels, centres: right.update_centres(X, right.assign(X, centres), centres)
        ),
        "You write into the caller's `centres`, so the old ones are lost. `new = centres` is "
        "only a second name for the same array; `centres.astype(float)` is a copy.": _in_place,
        "An empty cluster is left out. There should be a row for every centre, moved or not.": (
            lambda X, labels, centres: right.update_centres(X, labels, centres)[np.unique(labels)]
        ),
        NO_MEAN: partial(_filling_empty_with, np.nan),
        f"{NO_MEAN} Count the clusters by `len(centres)`, too, since the last may be empty.": (
            lambda X, labels, centres: _filling_empty_with(
                np.nan, X, labels, centres[: labels.max() + 1]
            )
        ),
        AT_ORIGIN: partial(_filling_empty_with, 0),
        FRACTIONS: lambda X, labels, centres: right.update_centres(X, labels, centres).astype(
            centres.dtype
        ),
        f"{NO_MEAN} {FRACTIONS}": (
            lambda X, labels, centres: _filling_empty_with(np.nan, X, labels, centres).astype(
                centres.dtype
            )
        ),
        f"{AT_ORIGIN} {FRACTIONS}": (
            lambda X, labels, centres: _filling_empty_with(0, X, labels, centres).astype(
                centres.dtype
            )
        ),
    },
    edge_cases={
        "a cluster has no points": (WHOLE * 1.0, np.array([0, 0, 2, 2]), WHOLE[:3] + 0.5),
        "the last cluster has no points": (WHOLE * 1.0, np.array([0, 0, 1, 1]), WHOLE[:3] + 0.5),
        "the centres are whole numbers": (WHOLE, np.array([0, 0, 1, 1]), WHOLE[[0, 2]]),
        "a cluster's only point is the origin": (
            np.array([[0.0, 0], [4, 5], [6, 8]]),
            np.array([0, 1, 1]),
            np.array([[1.0, 2], [5, 5]]),
        ),
    },
)


def _errors(X: Floats, labels: Ints, centres: Floats) -> Floats:
    return ((X - centres[labels]) ** 2).sum(axis=1)


INERTIA = Exercise(
    "inertia",
    cases=_labelled,
    hints=[
        "Each point adds one term: its squared distance to its own centre.",
        "`centres[labels]` holds each point's own centre, so it can be subtracted from `X`.",
        "Square `X - centres[labels]`, and add up all of its entries.",
    ],
    mistakes={
        "You add up the distances. Inertia adds their squares.": (
            lambda X, labels, centres: np.sqrt(_errors(X, labels, centres)).sum()
        ),
        "You add the distances and then square the total. Square each one first.": (
            lambda X, labels, centres: np.sqrt(_errors(X, labels, centres)).sum() ** 2
        ),
        "That is the root of the inertia, as `np.linalg.norm` gives. Leave the root out.": (
            lambda X, labels, centres: np.sqrt(right.inertia(X, labels, centres))
        ),
        "That is the mean over the points. Inertia is the sum.": (
            lambda X, labels, centres: _errors(X, labels, centres).mean()
        ),
        "That is the mean over all the entries. Inertia is the sum.": (
            lambda X, labels, centres: right.inertia(X, labels, centres) / X.size
        ),
        "You return a value for each point. Add them up.": _errors,
        "You measure to each point's nearest centre. Use the one that its label names.": (
            lambda X, labels, centres: _squared(X, centres).min(axis=1).sum()
        ),
        "You measure from every point to every centre. Each point has just one term.": (
            lambda X, labels, centres: _squared(X, centres).sum()
        ),
        "Each point is measured to every point's centre, as `table[:, labels]` does. Take just its "
        "own, with `X - centres[labels]`.": (
            lambda X, labels, centres: _squared(X, centres)[:, labels].sum()
        ),
        "You measure to the clusters' means. Use the `centres` that you are given.": (
            lambda X, labels, centres: right.inertia(
                X, labels, right.update_centres(X, labels, centres)
            )
        ),
        "Only the first cluster is counted. Is `return` inside the loop?": (
            lambda X, labels, centres: _errors(X, labels, centres)[labels == 0].sum()
        ),
        "Only the last cluster is counted. Do you write `=` where you mean `+=`?": (
            lambda X, labels, centres: _errors(X, labels, centres)[labels == labels.max()].sum()
        ),
        "The differences are not squared, so those of opposite sign cancel.": (
            lambda X, labels, centres: (X - centres[labels]).sum()
        ),
        "Only the centres are squared: put brackets round the subtraction.": (
            lambda X, labels, centres: (X - centres[labels] ** 2).sum()
        ),
        "You add up all the differences and square the total, so they cancel. Square first.": (
            lambda X, labels, centres: (X - centres[labels]).sum() ** 2
        ),
        "You add the sizes of the differences. Add their squares.": (
            lambda X, labels, centres: abs(X - centres[labels]).sum()
        ),
        SUM_FIRST: lambda X, labels, centres: ((X - centres[labels]).sum(axis=1) ** 2).sum(),
        TWO_COLUMNS: lambda X, labels, centres: right.inertia(X[:, :2], labels, centres[:, :2]),
    },
    edge_cases={"a cluster has no points": (WHOLE * 1.0, np.array([0, 0, 2, 2]), WHOLE[:3] + 0.5)},
)


def _runs(rng: Generator) -> Iterator[Arguments]:
    X = np.array([[1.0, 2, 1], [2, 1, 1], [3, 3, 2], [5, 4, 2], [9, 8, 6]])
    yield X, X[:2].copy()
    yield numbers(rng, 30, 4), numbers(rng, 3, 4)
    # Centres that begin at one end of a long cloud take many rounds to spread along it.
    X = rng.uniform(1, [60, 4, 4], (120, 3)).round(2)
    yield X, X[np.argsort(X[:, 0], kind="stable")[:5]]


def _stopped(X: Floats, centres: Floats, assigns: int, updates: int) -> tuple[Ints, Floats]:
    """The labels after so many assignments, and the centres after so many updates."""
    history = [centres]
    for _ in range(updates):
        history.append(right.update_centres(X, right.assign(X, history[-1]), history[-1]))
    return right.assign(X, history[assigns - 1]), history[updates]


def _from_zero_labels(X: Floats, centres: Floats) -> tuple[Ints, Floats]:
    labels = right.assign(X, centres)
    return right.kmeans(X, centres) if labels.any() else (labels, centres)


KMEANS = Exercise(
    "kmeans",
    cases=_runs,
    hints=[
        "To see whether any label changed, you must keep the labels of the round before.",
        "Assign once before the loop. Inside it, update the centres, and assign again under a "
        "new name.",
        "`if np.array_equal(new_labels, labels): return labels, centres`. Otherwise set "
        "`labels = new_labels`, and go round again.",
    ],
    mistakes={
        "The centres never move. Do you keep what `update_centres` returns? And does `assign` "
        "give an array? For a list, `labels == j` is just False, so every cluster looks empty.": (
            lambda X, centres: _stopped(X, centres, 1, 0)
        ),
        "It ends with the first labels and one update. Is `return` reached too soon, are old and "
        "new two names for the same array, or does each round begin from the starting centres?": (
            lambda X, centres: _stopped(X, centres, 1, 1)
        ),
        "It stops after one update, while labels are still changing. Go on until *all* the new "
        "labels equal the old, and compare them before you overwrite the old.": (
            lambda X, centres: _stopped(X, centres, 2, 1)
        ),
        "It stops after two updates, while labels are still changing. Go on until *all* the new "
        "labels equal the old.": lambda X, centres: _stopped(X, centres, 2, 2),
        "It stops after ten rounds, and some data need more. Go on until no label changes.": (
            lambda X, centres: _stopped(X, centres, 10, 10)
        ),
        "It stops after ten updates, and some data need more. Go on until no label changes.": (
            lambda X, centres: _stopped(X, centres, 11, 10)
        ),
        "It stops after twenty rounds, and some data need more. Go on until no label changes.": (
            lambda X, centres: _stopped(X, centres, 20, 20)
        ),
        "The labels are right, but you return the starting centres. Return the final ones.": (
            lambda X, centres: (right.kmeans(X, centres)[0], centres)
        ),
        "The centres are right, but you return the first labels. Return the final ones.": (
            lambda X, centres: (right.assign(X, centres), right.kmeans(X, centres)[1])
        ),
        "When all the points first join centre 0, it stops before any update. If your old labels "
        "begin as zeros, that looks like no change: begin with a real assignment.": (
            _from_zero_labels
        ),
    },
    edge_cases={
        "every point is nearest to the first centre": (WHOLE * 1.0, np.array([[1.0, 1], [90, 90]])),
        "the centres are whole numbers": (WHOLE, WHOLE[:2]),
    },
    parts=("labels", "centres"),
    indices=True,
)


def _picked(rng: Generator) -> list[Arguments]:
    tables = [(numbers(rng, n, d), k) for n, d, k in [*SHAPES, (7, 3, 1)]]
    return [(X, X[rng.permutation(len(X))[:k]]) for X, k in tables]


def _shares(values: Floats) -> Floats:
    return values / values.sum()


def _least(X: Floats, centres: Floats) -> Floats:
    return _squared(X, centres).min(axis=1)


NEXT_CENTRE_ODDS = Exercise(
    "next_centre_odds",
    cases=_picked,
    hints=[
        "You need one number for each point: its squared distance to the nearest centre.",
        "`squared_to_centres` has squared them already. Take the least of each row.",
        "With `squared = np.min(table, axis=1)`, divide `squared` by its own sum.",
    ],
    mistakes={
        "Your odds follow the distance. They should follow its square.": (
            lambda X, centres: _shares(np.sqrt(_least(X, centres)))
        ),
        "You square twice: `squared_to_centres` has already done it once.": (
            lambda X, centres: _shares(_least(X, centres) ** 2)
        ),
        "These are the squared distances. Divide by their sum, so that they add up to 1.": _least,
        "You divide by the largest value. Divide by the sum, so that they add up to 1.": (
            lambda X, centres: _least(X, centres) / _least(X, centres).max()
        ),
        "You divide by the sum of the whole table. Add only each point's least value.": (
            lambda X, centres: _least(X, centres) / _squared(X, centres).sum()
        ),
        "You measure to each point's farthest centre. Use its nearest.": (
            lambda X, centres: _shares(_squared(X, centres).max(axis=1))
        ),
        "You combine the distances to all the centres. Only the nearest counts.": (
            lambda X, centres: _shares(_squared(X, centres).sum(axis=1))
        ),
        "You measure only to the last centre. Use whichever is nearest to each point.": (
            lambda X, centres: right.next_centre_odds(X, centres[-1:])
        ),
        "You measure only to the first centre. Use whichever is nearest to each point.": (
            lambda X, centres: right.next_centre_odds(X, centres[:1])
        ),
        "You take the least value for each centre. Take it for each point, with `axis=1`.": (
            lambda X, centres: _shares(_squared(X, centres).min(axis=0))
        ),
        "You keep the whole table. Take the least value of each row first.": (
            lambda X, centres: _shares(_squared(X, centres))
        ),
        "You use the nearest centre's number, as `argmin` gives. You need the distance: `min`.": (
            lambda X, centres: _shares(right.assign(X, centres))
        ),
    },
)
