"""Lab 03's exercises: naive Bayes."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from labkit.arrays import Floats, Ints
from labkit.exercises.cases import numbers, unbalanced_labels
from labkit.exercises.exercise import Arguments, Exercise, Function
from labkit.exercises.reference import right

CLASS_PRIORS = Exercise(
    "class_priors",
    cases=lambda rng: [
        (np.array([7, 2, 7, 5, 7, 2, 7, 7]),),
        (unbalanced_labels(rng, 13, [3, 8]),),
        (unbalanced_labels(rng, 20, [4, 9, 1, 6]),),
    ],
    hints=[
        "A class's prior is its number of rows, divided by the number of all the rows.",
        "Loop over `np.unique(y)`. For a class `c`, `np.sum(y == c)` is its number of rows.",
        "Collect `np.sum(y == c) / len(y)` for each class in a list, and return it as an array.",
    ],
    mistakes={
        "The classes come in the order in which they first appear. `np.unique` sorts them.": (
            lambda y: [np.mean(y == c) for c in dict.fromkeys(y)]
        ),
        "Those are the shares of 0, 1, 2 and so on. The classes are those in `np.unique(y)`.": (
            lambda y: [np.mean(y == c) for c in range(len(set(y)))]
        ),
    },
    edge_cases={
        "the classes are strings": (np.array(["yes", "no", "yes", "yes"]),),
        "there is one row": (np.array([4]),),
    },
)


def _features(rng: Generator) -> Iterator[Arguments]:
    """Each has a zero count. One lacks its last level, and one a level in the middle."""
    yield np.array([1, 3, 1, 2, 1, 3, 1]), np.array([5, 2, 5, 5, 2, 5, 5]), 3
    yield rng.choice([1, 2, 3], 14), unbalanced_labels(rng, 14, [3, 8]), 4
    yield rng.choice([1, 2, 4, 5], 19), unbalanced_labels(rng, 19, [4, 9, 6]), 5


TWO_LEVELS = np.array([2, 1, 2, 2]), np.array([8, 1, 5, 1]), 2

LEVEL_COUNTS = Exercise(
    "level_counts",
    cases=_features,
    hints=[
        "Use one loop over the classes, and inside it another over the codes.",
        "The classes are `np.unique(y)` and the codes are `range(1, levels + 1)`. One count is "
        "`np.sum((x == code) & (y == c))`.",
        "Start from `np.zeros((len(classes), levels))`. With `for i, c in enumerate(classes)`, "
        "each count goes to `[i, code - 1]`.",
    ],
    mistakes={
        "Only the codes that occur in `x` have a column. Every code up to `levels` needs one.": (
            lambda x, y, v: right.level_counts(x, y, v)[:, np.unique(x) - 1]
        ),
    },
    edge_cases={
        "each class has one row": (np.array([2, 1, 4]), np.array([8, 3, 5]), 4),
        "there are more classes than levels": TWO_LEVELS,
    },
)


def _formula(estimate: Function) -> Function:
    """A version of `likelihoods` from a formula in the notebook's n, N, a and v."""

    def version(x: Ints, y: Ints, levels: int, a: float) -> Floats:
        n = right.level_counts(x, y, levels)
        return estimate(n, n.sum(axis=1, keepdims=True), a, levels)

    return version


LIKELIHOODS = Exercise(
    "likelihoods",
    cases=lambda rng: [(*case, a) for case, a in zip(_features(rng), [2, 0.3, 3])],
    hints=[
        "`level_counts` gives every n of the formula at once. N is the total of a row of them.",
        "With the counts in an array, `counts.sum(axis=1, keepdims=True)` is the column of Ns.",
        "Divide `(counts + a)` by `(N + a * levels)`, and mind both pairs of brackets.",
    ],
    mistakes={
        "The numerator has `a`, but the denominator is N alone. It grows by `a * levels`.": (
            _formula(lambda n, N, a, v: (n + a) / N)
        ),
        "The denominator has `a` once. Every level gets it, so add `a * levels`.": (
            _formula(lambda n, N, a, v: (n + a) / (N + a))
        ),
        "Your v is the number of levels that occur in `x`. Use the declared number, `levels`.": (
            _formula(lambda n, N, a, v: (n + a) / (N + a * n.any(axis=0).sum()))
        ),
        "Your columns add up to 1, which gives P(class | level). The rows should: `axis=1`.": (
            _formula(lambda n, N, a, v: (n + a) / (n + a).sum(axis=0))
        ),
    },
    edge_cases={
        "`a` is 0": (np.array([1, 3, 1, 1, 3]), np.array([2, 5, 2, 5, 2]), 4, 0),
        "there are more classes than levels": (*TWO_LEVELS, 1),
    },
)


def _days(rng: Generator) -> Iterator[Arguments]:
    tables = [np.array([[0.5, 0.3, 0.2], [0.1, 0.6, 0.3]]), np.array([[0.2, 0.8], [0.7, 0.3]])]
    yield np.array([0.4, 0.6]), tables, np.array([2, 1])
    for classes, levels, row in [(5, [4, 2, 5, 4], [3, 2, 1, 4]), (2, [3, 5, 4], [1, 4, 2])]:
        tables = [rng.dirichlet(np.full(v, 3), classes) for v in levels]
        yield rng.dirichlet(np.full(classes, 3)), tables, np.array(row)


def _scoring(combine: Function) -> Function:
    """A version of `log_scores` from the priors and the row's likelihoods, features x classes."""
    return lambda priors, tables, row: combine(
        priors, np.array([table[:, code - 1] for table, code in zip(tables, row)])
    )


LOG_SCORES = Exercise(
    "log_scores",
    cases=_days,
    hints=[
        "Start from the logs of the priors, and add one vector for each feature.",
        "Feature `j` has the code `row[j]`. Its likelihoods, for all the classes at once, are "
        "the column `tables[j][:, row[j] - 1]`.",
        "Set `scores = np.log(priors)`. In a loop over `j`, add `np.log` of that column to it.",
    ],
    mistakes={
        "A tiny product is lost as 0, whose log is `-inf`. Take each log first, and then add.": (
            _scoring(lambda p, f: np.log(p * f.prod(0)))
        ),
        "The prior is left out. Add `np.log(priors)`.": _scoring(lambda p, f: np.log(f).sum(0)),
        "The prior counts once for each feature. It belongs in the sum just once.": (
            _scoring(lambda p, f: np.log(p * f).sum(0))
        ),
        "That is the product of the logs. The log of a product is the sum of the logs.": (
            _scoring(lambda p, f: np.log(p) * np.log(f).prod(0))
        ),
    },
    edge_cases={
        "a likelihood is 0, which should give `-inf`": (
            np.array([0.4, 0.6]),
            [np.array([[0, 0.5, 0.5], [0.2, 0.2, 0.6]])],
            np.array([1]),
        ),
        "the product of the likelihoods is too small for a float": (
            np.array([0.4, 0.6]),
            [np.array([[1e-100, 1], [0.5, 0.5]])] * 4,
            np.ones(4, dtype=int),
        ),
    },
)

ERROR_RATE = Exercise(
    "error_rate",
    cases=lambda rng: [
        (np.array([2, 5, 5, 2, 7]), np.array([2, 2, 5, 7, 7])),
        *((rng.choice([1, 4, 6], n), rng.choice([1, 4, 6], n)) for n in (9, 23)),
    ],
    hints=[
        "Count the places where the two vectors differ, and divide by their length.",
        "`y != predicted` is True at each wrong prediction.",
        "True counts as 1 and False as 0, so `np.mean` of that mask is the share.",
    ],
    mistakes={
        "That is the accuracy, the share that are right. Count those that differ.": (
            lambda y, predicted: np.mean(y == predicted)
        ),
        "That is how far apart the codes are. They are categorical: ask only if they differ.": (
            lambda y, predicted: np.mean(abs(y - predicted))
        ),
    },
    edge_cases={"the classes are strings": (np.array(["no", "yes", "no"]), np.array(["no"] * 3))},
)

TRAIN = np.array([[1, 2, 2], [2, 1, 5], [1, 1, 5], [3, 2, 2], [2, 1, 5]])
REFUSED = {
    "`test` has too few columns": (TRAIN, TRAIN[1:3, :1]),
    "`test` has too many columns": (TRAIN, np.array([[1, 2, 2, 1], [2, 1, 5, 1]])),
    "`train` holds a 0": (np.vstack([[1, 0, 5], TRAIN]), TRAIN[:2]),
    "`test` holds a 0": (TRAIN, np.array([[0, 2], [1, 1], [2, 1]])),
    "`test` holds a negative code": (TRAIN, np.array([[1, 2], [2, 1], [2, -1]])),
    "a class in `train` is 0": (np.vstack([TRAIN, [1, 1, 0]]), TRAIN[:2]),
    "a class in `test` is 0": (TRAIN, np.array([[1, 2, 2], [2, 1, 0]])),
}

ATTRIBUTE_COUNT = Exercise(
    "attribute_count",
    cases=lambda rng: [
        (rng.integers(low, 4, (n, d + 1)), rng.integers(low, 4, (m, d + has_class)))
        for n, m, d, has_class, low in [
            (5, 2, 2, 1, 1),
            (7, 3, int(rng.integers(4, 9)), 0, 1),
            (1, 4, int(rng.integers(3, 9)), 1, 2),
            (4, 1, 1, 0, 2),
        ]
    ],
    hints=[
        "Find d from the width of `train`. Then come two `if`s, each with a `raise`.",
        "The width is bad if `test.shape[1] not in (d, d + 1)`.",
        "The codes are bad if `train.min() < 1 or test.min() < 1`. If all is well, `return d`.",
    ],
    mistakes={
        "It refuses none of the bad tables. Only `raise ValueError(...)` stops the function.": (
            lambda train, test: train.shape[1] - 1
        ),
    },
    edge_cases=REFUSED,
)

UNKNOWN_CELLS = Exercise(
    "unknown_cells",
    cases=lambda rng: [
        (np.array([[1, 3], [3, 2], [5, 1]]), [3, 2]),
        (np.array([[2, 4, 1], [1, 1, 2], [3, 2, 6], [2, 3, 3], [1, 5, 2]]), [2, 4, 3]),
        (rng.integers(1, 7, (7, 4)), [4, 5, 3, 4]),
    ],
    hints=[
        "Start with an empty list. Loop over the rows, and inside that over the features.",
        "Let `j` run over `range(len(levels))`, so that it never reaches a class column.",
        "Wherever `test[i, j] > levels[j]`, append `(i, j, test[i, j])`.",
    ],
    mistakes={
        "Every code is held to the largest of `levels`. Each feature has its own.": (
            lambda test, levels: right.unknown_cells(test, [max(levels)] * len(levels))
        ),
    },
    edge_cases={
        "`test` has a class column": (np.array([[1, 2, 7], [4, 3, 9]]), [3, 2]),
        "every level is known, which should give an empty list": (np.array([[3, 2]]), [3, 2]),
    },
    view=lambda cells: sorted(tuple(cell) for cell in cells),
)


def _scores(train: Ints, test: Ints, levels: list[int], a: float) -> Floats:
    *columns, y = train.T
    tables = [right.likelihoods(x, y, v, a) for x, v in zip(columns, levels)]
    return np.array([right.log_scores(right.class_priors(y), tables, row) for row in test])


def _tables(rng: Generator) -> Iterator[Arguments]:
    yield TRAIN, np.array([[1, 2, 5], [2, 1, 5], [3, 1, 2], [1, 1, 2], [2, 1, 2]]), [3, 2], 1
    for n, levels, classes, a in [(17, [4, 2, 5, 3], [2, 7, 4], 0.3), (14, [3, 6, 4], [8, 3], 4)]:
        train, test = (
            np.column_stack(
                [rng.integers(1, ends, (rows, len(levels))), unbalanced_labels(rng, rows, classes)]
            )
            # The training rows lack the last level of some features.
            for rows, ends in [(n, np.maximum(levels, 3)), (24, np.add(levels, 1))]
        )
        ranked = np.sort(_scores(train, test, levels, a))
        yield train, test[ranked[:, -1] - ranked[:, -2] > 1e-6], levels, a  # rounding breaks ties


def _altering(change: Function) -> Function:
    """A version of `naive_bayes` whose rate is `change(rate, predicted, kept rows, test)`."""

    def version(train: Ints, test: Ints, levels: list[int], a: float) -> Arguments:
        predicted, kept, rate = right.naive_bayes(train, test, levels, a)
        return predicted, kept, None if rate is None else change(rate, predicted, kept, test)

    return version


def _with_positions(train: Ints, test: Ints, levels: list[int], a: float) -> Arguments:
    predicted, kept, _ = right.naive_bayes(train, test, levels, a)
    positions = np.unique(train[:, -1]).searchsorted(predicted)
    return positions, kept, np.mean(positions != test[kept, -1])


NAIVE_BAYES = Exercise(
    "naive_bayes",
    cases=_tables,
    hints=[
        "Each of the five steps is a call or two of a function that you have. Start with "
        "`d = attribute_count(train, test)`; the training classes are then `y = train[:, d]`.",
        "The rows to drop are `[i for i, j, code in unknown_cells(test, levels)]`, and `np.delete` "
        "takes them out of `np.arange(len(test))`. Step 3 is "
        "`priors, tables = learn(train, levels, a)`.",
        "Kept row `i` gets `np.unique(y)[np.argmax(log_scores(priors, tables, test[i, :d]))]`. If "
        "`test.shape[1] > d`, compare those with `test[kept_rows, d]`; if not, the rate is None.",
    ],
    mistakes={
        "You predict the best score's position. Look it up in `np.unique(y)` to get the class.": (
            _with_positions
        ),
        "Your rate is a share of all the test rows. It should be a share of the kept rows.": (
            _altering(lambda rate, _, kept, test: rate * len(kept) / len(test))
        ),
    },
    edge_cases={
        "`test` has no class column": (TRAIN, np.array([[1, 2], [2, 1], [3, 2]]), [3, 2], 2),
        "some test rows have unknown levels, and should be left out": (
            TRAIN,
            np.array([[4, 1, 5], [1, 2, 2], [5, 3, 2], [2, 1, 2], [2, 1, 5], [1, 3, 2]]),
            [3, 2],
            1,
        ),
        "a test row has an unknown level and no class": (
            TRAIN,
            np.array([[1, 2], [2, 3], [4, 1], [2, 1]]),
            [3, 2],
            1,
        ),
        "`a` is 0": (TRAIN, np.array([[1, 2, 2], [2, 1, 2], [3, 2, 2]]), [3, 2], 0),
        "two classes tie": (np.array([[1, 2, 5], [1, 2, 2]]), np.array([[1, 2, 5]]), [3, 2], 1),
        "each class has one row": (TRAIN[:2], TRAIN[:2, :2], [3, 2], 1),
        **{when: (*tables, [3, 2], 1) for when, tables in REFUSED.items()},
    },
    parts=("predicted", "kept_rows", "rate"),
)

BINARISE = Exercise(
    "binarise",
    cases=lambda rng: [
        (np.array([[1.5, 7.0, 4.2], [3.1, 5.5, 4.8]]), np.array([2.0, 6.5, 3.0])),
        *(
            (numbers(rng, n, d, low=-3), numbers(rng, d, low=-2, high=8) + 0.05)
            for n, d in [(7, 4), (12, 5)]
        ),
    ],
    hints=[
        "Compare each value with the threshold of its column.",
        "Broadcasting lines a vector up with the columns, so `X > thresholds` needs no loop.",
        "That gives True and False. Put it in brackets, and add `.astype(int)`.",
    ],
    mistakes={
        "Each column is cut at its mean. Use the `thresholds` that you are given.": (
            lambda X, thresholds: X.mean(axis=0) < X
        ),
    },
    edge_cases={
        "a value equals its threshold": (np.array([[2.0, 0], [3, -1], [1, 1]]), np.array([2.0, 0]))
    },
)

GAUSSIAN_LOG_DENSITY = Exercise(
    "gaussian_log_density",
    cases=lambda rng: [
        (5.0, 2.0, 4.0),
        (numbers(rng, 5, low=-4), -3.5, 0.6),
        (numbers(rng, 3), numbers(rng, 3), numbers(rng, 3, low=2)),
        (numbers(rng, 4, 3, low=-9), numbers(rng, 3), numbers(rng, 3, low=2)),
    ],
    hints=[
        "Copy the second formula, term by term. `variance` is already σ², so do not square it.",
        "The first term is `-0.5 * np.log(2 * np.pi * variance)`.",
        "From that, subtract `(x - mean) ** 2 / (2 * variance)`, with both pairs of brackets.",
    ],
    mistakes={
        "Far from the mean you get `-inf`, the log of a density that has underflowed to 0. Use "
        "the formula for the log directly.": (
            lambda x, mean, variance: np.log(np.exp(right.gaussian_log_density(x, mean, variance)))
        ),
        "You treat `variance` as the standard deviation. It is σ² already: do not square it.": (
            lambda x, mean, variance: right.gaussian_log_density(x, mean, variance**2)
        ),
        "The first term, -½ log(2πσ²), is missing. It differs between classes, so it matters.": (
            lambda x, mean, variance: -((x - mean) ** 2) / (2 * variance)
        ),
    },
    edge_cases={"x is far from the mean": (np.array([60.0, 300.0]), 2.0, 0.5)},
)
