"""Lab 03's exercises: naive Bayes."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from labkit.arrays import Floats, Ints, Labels
from labkit.exercises.cases import numbers, unbalanced_labels
from labkit.exercises.exercise import Arguments, Exercise, Function
from labkit.exercises.reference import right


def _class_sizes(y: Labels) -> Ints:
    return np.unique(y, return_counts=True)[1]


def _as_they_appear(y: Labels) -> Ints:
    """The classes' places in sorted order, listed in the order in which y first shows them."""
    return np.argsort(np.unique(y, return_index=True)[1])


CLASS_PRIORS = Exercise(
    "class_priors",
    cases=lambda rng: [
        (np.array([7, 2, 7, 5, 7, 2, 7, 7]),),
        (unbalanced_labels(rng, 13, [3, 8]),),
        (unbalanced_labels(rng, 30, [4, 9, 1, 6]),),
    ],
    edge_cases={"the classes are words": (np.array(["yes", "no", "yes", "yes"]),)},
    hints=[
        "A class's prior is its number of rows, divided by the number of all the rows.",
        "Loop over `np.unique(y)`. For a class `c`, `np.sum(y == c)` is its number of rows.",
        "Collect `np.sum(y == c) / len(y)` for each class in a list, and return it as an array.",
    ],
    mistakes={
        "Those are the counts. Divide them by the number of rows.": _class_sizes,
        "You divide the counts by the number of classes. Divide by the number of rows.": (
            lambda y: _class_sizes(y) / len(set(y))
        ),
        "Every class gets the same share. A prior is the class's share of the rows.": (
            lambda y: np.ones(len(set(y))) / len(set(y))
        ),
        "The classes come in the order in which they first appear. `np.unique` sorts them.": (
            lambda y: right.class_priors(y)[_as_they_appear(y)]
        ),
        "A `set` keeps no order. `np.unique(y)` gives the classes sorted.": (
            lambda y: [np.mean(y == c) for c in set(y)]
        ),
        "You give only the first class's share. Is `return` inside the loop?": (
            lambda y: right.class_priors(y)[0]
        ),
        "The shares are in order of size, largest first. Keep the order of `np.unique(y)`.": (
            lambda y: np.sort(right.class_priors(y))[::-1]
        ),
        "You give a share to every number from 0 up, as `np.bincount` does. Only the classes "
        "in `np.unique(y)` get one.": lambda y: np.bincount(y) / len(y),
        "You give a share to every number from 1 up. Only the classes in `np.unique(y)` get "
        "one.": lambda y: np.bincount(y)[1:] / len(y),
        "You take the classes to be 0, 1, 2 and so on. Loop over `np.unique(y)` itself.": (
            lambda y: [np.mean(y == c) for c in range(len(set(y)))]
        ),
        "You take the classes to be 1, 2, 3 and so on. Loop over `np.unique(y)` itself.": (
            lambda y: [np.mean(y == c + 1) for c in range(len(set(y)))]
        ),
        "You give a share for each row. Give one for each class in `np.unique(y)`.": (
            lambda y: [np.mean(y == c) for c in y]
        ),
        "You divide the classes' own labels by the number of rows. Divide their counts.": (
            lambda y: np.unique(y) / len(y)
        ),
        "Every share is 1. To count a mask use `np.sum`, since `len` counts False too.": (
            lambda y: np.ones(len(set(y)))
        ),
        "You add 1 to each count. Priors are not smoothed.": (
            lambda y: (_class_sizes(y) + 1) / (_class_sizes(y) + 1).sum()
        ),
        "You return a dict. Return just the shares, as a vector in the classes' sorted order.": (
            lambda y: dict(zip(np.unique(y), right.class_priors(y)))
        ),
    },
)


def _attributes(rng: Generator) -> Iterator[Arguments]:
    """Each has a zero count. One lacks its last level, and one a level in the middle."""
    yield np.array([1, 3, 1, 2, 1, 3, 1]), np.array([5, 2, 5, 5, 2, 5, 5]), 3
    yield rng.choice([1, 2, 3], 14), unbalanced_labels(rng, 14, [3, 8]), 4
    yield rng.choice([1, 2, 4, 5], 25), unbalanced_labels(rng, 25, [4, 9, 6]), 5


def _count(
    x: Ints, y: Labels, codes: Any, classes: Any = None, both: Function = np.logical_and
) -> Ints:
    classes = np.unique(y) if classes is None else classes
    return np.array([[both(x == code, y == c).sum() for code in codes] for c in classes])


def _codes(levels: int) -> range:
    return range(1, levels + 1)


# Slips in counting, which show in the counts and in the likelihoods alike.
MISCOUNTS: dict[str, Function] = {
    "You take the levels from the codes that occur in `x`. Every code from 1 to `levels` needs "
    "a column, even if it is absent.": lambda x, y, v: _count(x, y, np.unique(x)),
    "Your columns stop at the largest code in `x`. They should go up to `levels`.": (
        lambda x, y, v: _count(x, y, _codes(x.max()))
    ),
    "You count the codes 0 to `levels` - 1. They run from 1 to `levels`.": (
        lambda x, y, v: _count(x, y, range(v))
    ),
    "The last level has no column. `range(1, levels)` stops one short of `levels`.": (
        lambda x, y, v: _count(x, y, range(1, v))
    ),
    "The last level is never counted. `range(1, levels)` stops one short of `levels`.": (
        lambda x, y, v: _count(x, y, [*range(1, v), 0])
    ),
    "There is an extra column, for code 0. Code 1 belongs in column 0.": (
        lambda x, y, v: _count(x, y, range(v + 1))
    ),
    "Each class gets the counts of all the rows. Is the class ignored, or are the table's rows "
    "all one list, as after `[[0] * levels] * n`?": (
        lambda x, y, v: _count(x, y, _codes(v), both=lambda level, _: level)
    ),
    "The classes come in the order in which they first appear. `np.unique` sorts them.": (
        lambda x, y, v: _count(x, y, _codes(v))[_as_they_appear(y)]
    ),
}

LEVEL_COUNTS = Exercise(
    "level_counts",
    cases=_attributes,
    hints=[
        "Use one loop over the classes, and inside it another over the codes.",
        "The classes are `np.unique(y)` and the codes are `range(1, levels + 1)`. One count is "
        "`np.sum((x == code) & (y == c))`.",
        "Start from `np.zeros((len(classes), levels))`. With `for i, c in enumerate(classes)`, "
        "each count goes to `[i, code - 1]`.",
    ],
    mistakes={
        **MISCOUNTS,
        "You count the rows that have the level or the class. Both must hold: use `&`.": (
            lambda x, y, v: _count(x, y, _codes(v), both=np.logical_or)
        ),
        "You take the classes to be 0, 1, 2 and so on. Compare `y` with those in `np.unique(y)`.": (
            lambda x, y, v: _count(x, y, _codes(v), range(len(set(y))))
        ),
        "You take the classes to be 1, 2, 3 and so on. Compare `y` with those in `np.unique(y)`.": (
            lambda x, y, v: _count(x, y, _codes(v), _codes(len(set(y))))
        ),
        "A whole array stands where one True or False is needed. Join two masks with `&`, not "
        "`and`, and give each its brackets: `(x == code) & (y == c)`.": (
            lambda x, y, v: _count(x, y, _codes(v), both=lambda level, own: level and own)
        ),
        "No count goes above 1: you mark that a level occurs, but not how often. Every row "
        "should add 1 to its cell.": lambda x, y, v: right.level_counts(x, y, v) > 0,
        "Those are shares of each class. Return the counts themselves.": (
            lambda x, y, v: right.likelihoods(x, y, v, 0)
        ),
        "Every count is the number of all the rows. `len` of a mask counts False too: use "
        "`np.sum`.": lambda x, y, v: np.full((len(set(y)), v), len(y)),
    },
)


def _formula(estimate: Function, counting: Function | None = None) -> Function:
    """A version of `likelihoods` from a formula in the notebook's n, N, a and v, and in x."""

    def version(x: Ints, y: Labels, levels: int, a: float) -> Floats:
        n = (counting or right.level_counts)(x, y, levels)
        return estimate(n, _class_sizes(y)[:, None], a, levels, x)

    return version


def _smoothed(n: Ints, N: Ints, a: float, v: int, _: Ints) -> Floats:
    return (n + a) / (N + a * v)


LIKELIHOODS = Exercise(
    "likelihoods",
    cases=lambda rng: [(*case, a) for case, a in zip(_attributes(rng), [2, 0.5, 3])],
    edge_cases={"`a` is 0": (np.array([1, 3, 1, 1, 3]), np.array([5, 2, 5, 2, 5]), 4, 0)},
    hints=[
        "`level_counts` gives every n of the formula at once. N is the total of a row of them.",
        "With the counts in an array, `counts.sum(axis=1, keepdims=True)` is the column of Ns.",
        "Divide `(counts + a)` by `(N + a * levels)`, and mind both pairs of brackets.",
    ],
    mistakes={
        **{sentence: _formula(_smoothed, slip) for sentence, slip in MISCOUNTS.items()},
        "You add `a` above the line but nothing below it. The total grows by `a * levels`.": (
            _formula(lambda n, N, a, v, x: (n + a) / N)
        ),
        "You add `a * levels` below the line, but not `a` above it.": (
            _formula(lambda n, N, a, v, x: n / (N + a * v))
        ),
        "Below the line you add `a` once. Every level gets it, so add `a * levels`.": (
            _formula(lambda n, N, a, v, x: (n + a) / (N + a))
        ),
        "Below the line you add `levels`. It should be `a * levels`.": (
            _formula(lambda n, N, a, v, x: (n + a) / (N + v))
        ),
        "Below the line you add `a + levels`. It should be `a * levels`.": (
            _formula(lambda n, N, a, v, x: (n + a) / (N + a + v))
        ),
        "Above the line you add 1. Add `a`.": _formula(lambda n, N, a, v, x: (n + 1) / (N + a * v)),
        "Your v is the number of classes. It should be the number of levels.": (
            _formula(lambda n, N, a, v, x: (n + a) / (N + a * len(n)))
        ),
        "Your v is the number of levels that occur in `x`. Use the declared number, `levels`.": (
            _formula(lambda n, N, a, v, x: (n + a) / (N + a * len(set(x))))
        ),
        "Your v is the number of levels that occur in the class. Use the declared `levels`.": (
            _formula(lambda n, N, a, v, x: (n + a) / (N + a * (n > 0).sum(1, keepdims=True)))
        ),
        "You take the levels, and their number v, from the codes that occur in `x`. Use all the "
        "declared `levels`.": lambda x, y, v, a: right.likelihoods(
            np.unique(x, return_inverse=True)[1] + 1, y, len(set(x)), a
        ),
        "You take the largest code in `x` for the number of levels. Use the declared `levels`.": (
            lambda x, y, v, a: right.likelihoods(x, y, x.max(), a)
        ),
        "Only the zero counts are smoothed. Use the same formula for every count.": (
            _formula(lambda n, N, a, v, x: np.where(n == 0, a / (N + a * v), n / N))
        ),
        "Only the zero counts get `a`. Add it to every count.": (
            _formula(lambda n, N, a, v, x: np.where(n == 0, a, n) / (N + a * v))
        ),
        "You put `a` in place of the zero counts. Add it to every count, zero or not.": _formula(
            lambda n, N, a, v, x: (m := n + a * (n == 0)) / m.sum(axis=1, keepdims=True)
        ),
        "You divide by the level's count, down a column. N is the class's count, along a row.": (
            _formula(lambda n, N, a, v, x: (n + a) / (n.sum(axis=0) + a * v))
        ),
        "Your columns add up to 1, which gives P(class | level). The rows should: `axis=1`.": (
            _formula(lambda n, N, a, v, x: (n + a) / (n + a).sum(axis=0))
        ),
        "Your N is the number of all the rows. It should be that of the class's own rows.": (
            _formula(lambda n, N, a, v, x: (n + a) / (len(x) + a * v))
        ),
        "The whole table adds up to 1. Each row should, so take the totals with `axis=1`.": (
            _formula(lambda n, N, a, v, x: (n + a) / (n + a).sum())
        ),
        "`a` goes into the total twice. Take N from the counts before you add `a` to them.": (
            _formula(lambda n, N, a, v, x: (n + a) / (N + 2 * a * v))
        ),
        "You always add 1 to the counts. Add `a`.": lambda x, y, v, a: right.likelihoods(
            x, y, v, 1
        ),
        "That is plain counting: `a` has no effect. Add it above, and `a * levels` below.": (
            lambda x, y, v, a: right.likelihoods(x, y, v, 0)
        ),
        "A flat vector with a number per class cannot broadcast along the table's rows. Make the "
        "totals a column, with `keepdims=True`.": (
            _formula(lambda n, N, a, v, x: (n + a) / (N.ravel() + a * v))
        ),
        "Only `a` is divided. Put brackets round n + a.": (
            _formula(lambda n, N, a, v, x: n + a / (N + a * v))
        ),
        "You divide by N and then add `a * levels`. Put brackets round N + a v.": (
            _formula(lambda n, N, a, v, x: (n + a) / N + a * v)
        ),
    },
)


def _days(rng: Generator) -> Iterator[Arguments]:
    tables = [np.array([[0.5, 0.3, 0.2], [0.1, 0.6, 0.3]]), np.array([[0.2, 0.8], [0.7, 0.3]])]
    yield np.array([0.4, 0.6]), tables, np.array([2, 1])
    for classes, levels, row in [(3, [4, 2, 5, 4], [3, 2, 1, 4]), (2, [3, 5, 4], [1, 4, 2])]:
        tables = [rng.dirichlet(np.full(v, 3), classes) for v in levels]
        yield rng.dirichlet(np.full(classes, 3)), tables, np.array(row)


def _scoring(combine: Function, first_code: int = 1) -> Function:
    """A version of `log_scores` from the priors and the row's likelihoods, attributes x classes."""
    return lambda priors, tables, row: combine(
        priors, np.array([table[:, code - first_code] for table, code in zip(tables, row)])
    )


LOG_SCORES = Exercise(
    "log_scores",
    cases=_days,
    edge_cases={
        "a likelihood is 0, which should give `-inf`": (
            np.array([0.4, 0.6]),
            [np.array([[0, 0.5, 0.5], [0.2, 0.2, 0.6]])],
            np.array([1]),
        ),
        "400 attributes make the product too small for a float": (
            np.array([0.4, 0.6]),
            [np.array([[0.1, 0.9], [0.5, 0.5]])] * 400,
            np.ones(400, dtype=int),
        ),
    },
    hints=[
        "Start from the logs of the priors, and add one vector for each attribute.",
        "Attribute `j` has the code `row[j]`. Its likelihoods, for all the classes at once, are "
        "the column `tables[j][:, row[j] - 1]`.",
        "Set `scores = np.log(priors)`. In a loop over `j`, add `np.log` of that column to it.",
    ],
    mistakes={
        "You multiply first and take the log afterwards, so a tiny product is lost as 0. Take "
        "each log first, and then add.": _scoring(lambda p, f: np.log(p * f.prod(0))),
        "The prior is left out. Add `np.log(priors)`.": _scoring(lambda p, f: np.log(f).sum(0)),
        "The prior is added without its log.": _scoring(lambda p, f: p + np.log(f).sum(0)),
        "The likelihoods are added without their logs.": _scoring(
            lambda p, f: np.log(p) + f.sum(0)
        ),
        "You multiply the logs. The log of a product is the sum of the logs.": (
            _scoring(lambda p, f: np.log(p) * np.log(f).prod(0))
        ),
        "You multiply the logs of the likelihoods together. Add them.": (
            _scoring(lambda p, f: np.log(p) + np.log(f).prod(0))
        ),
        "You multiply by the log of the prior. Add it.": (
            _scoring(lambda p, f: np.log(p) * np.log(f).sum(0))
        ),
        "Those are the scores themselves. Return their logs, as a sum of logs.": (
            _scoring(lambda p, f: p * f.prod(0))
        ),
        "You add the probabilities. Take the log of each one first.": (
            _scoring(lambda p, f: p + f.sum(0))
        ),
        "You take the log of the likelihoods' sum. Take each log first, and then add.": (
            _scoring(lambda p, f: np.log(p) + np.log(f.sum(0)))
        ),
        "The prior is added once for each attribute. It belongs in the sum just once.": (
            _scoring(lambda p, f: np.log(p * f).sum(0))
        ),
        "You add up over the classes as well. Keep a sum for each class: `axis=0`.": (
            _scoring(lambda p, f: np.log(p) + np.log(f).sum())
        ),
        "You return the position of the best score. Return the scores of all the classes.": (
            _scoring(lambda p, f: np.argmax(p * f.prod(0)))
        ),
        "Only the first attribute counts. Is `return` inside the loop?": (
            _scoring(lambda p, f: np.log(p * f[0]))
        ),
        "Only the last attribute counts. Add to the running total; do not replace it.": (
            _scoring(lambda p, f: np.log(p * f[-1]))
        ),
        "The last attribute is left out. `row` holds no class, so use all of it.": (
            _scoring(lambda p, f: np.log(p * f[:-1].prod(0)))
        ),
        "Those are the logs of the posteriors. Do not divide by the sum of the scores.": (
            _scoring(lambda p, f: np.log(p * f.prod(0) / (p @ f.prod(0))))
        ),
        "You use the code as the column. Codes count from 1, so take column `code - 1`.": (
            _scoring(lambda p, f: np.log(p * f.prod(0)), first_code=0)
        ),
        "Your logs are to base 10. Use the natural log, `np.log`.": (
            _scoring(lambda p, f: np.log10(p * f.prod(0)))
        ),
    },
)

ERROR_RATE = Exercise(
    "error_rate",
    cases=lambda rng: [
        (np.array([2, 5, 5, 2, 7]), np.array([2, 2, 5, 7, 7])),
        *((rng.choice([1, 4, 6], n), rng.choice([1, 4, 6], n)) for n in (9, 23)),
    ],
    edge_cases={"the classes are words": (np.array(["no", "yes", "no"]), np.array(["no"] * 3))},
    hints=[
        "Count the places where the two vectors differ, and divide by their length.",
        "`y != predicted` is True at each wrong prediction.",
        "True counts as 1 and False as 0, so `np.mean` of that mask is the share.",
    ],
    mistakes={
        "That is the accuracy, the share that are right. Count those that differ.": (
            lambda y, predicted: np.mean(y == predicted)
        ),
        "That is the number of errors. Divide it by the number of predictions.": (
            lambda y, predicted: np.sum(y != predicted)
        ),
        "That is the number of right predictions. Return the share of wrong ones.": (
            lambda y, predicted: np.sum(y == predicted)
        ),
        "That is a percentage. Return a share from 0 to 1.": (
            lambda y, predicted: 100 * np.mean(y != predicted)
        ),
        "You measure how far apart the codes are. Codes are names: ask only if they differ.": (
            lambda y, predicted: np.mean(abs(y - predicted))
        ),
        "You average the codes' differences, which can cancel. Ask only if they differ: `!=`.": (
            lambda y, predicted: np.mean(y - predicted)
        ),
        "That is the mean squared error. Codes are names: ask only if they differ.": (
            lambda y, predicted: np.mean((y - predicted) ** 2)
        ),
        "You divide the wrong predictions by the right ones. Divide by all of them.": (
            lambda y, predicted: np.sum(y != predicted) / np.sum(y == predicted)
        ),
        "Your rate is always 1. To count a mask use `np.sum`, since `len` counts False too.": (
            lambda y, predicted: 1
        ),
        "That is the mask of the errors. Take its mean.": lambda y, predicted: y != predicted,
    },
)

TRAIN = np.array([[1, 2, 2], [2, 1, 5], [1, 1, 5], [3, 2, 2], [2, 1, 5]])
REFUSED = {
    "`test` has too few columns": (TRAIN, TRAIN[:2, :1]),
    "`test` has too many columns": (TRAIN, np.array([[1, 2, 2, 1]])),
    "`train` holds a 0": (np.vstack([TRAIN, [1, 0, 5]]), TRAIN[:2]),
    "`test` holds a 0": (TRAIN, np.array([[1, 2], [0, 1]])),
    "`test` holds a negative code": (TRAIN, np.array([[1, 2], [2, -1]])),
    "a class in `train` is 0": (np.vstack([TRAIN, [1, 1, 0]]), TRAIN[:2]),
    "a class in `test` is 0": (TRAIN, np.array([[1, 2, 2], [2, 1, 0]])),
}


def _counting(count: Callable[[Ints, Ints], int]) -> Function:
    """A version of `attribute_count` that refuses the right tables, and returns `count`."""
    return lambda train, test: right.attribute_count(train, test) and count(train, test)


ATTRIBUTE_COUNT = Exercise(
    "attribute_count",
    cases=lambda rng: [
        (rng.integers(1, 4, (n, d + 1)), rng.integers(1, 4, (2, width)))
        for n, d, width in [(5, 2, 3), (7, 4, 4), (9, 3, 4), (4, 1, 1)]
    ],
    edge_cases=REFUSED,
    hints=[
        "Find d from the width of `train`. Then come two `if`s, each with a `raise`.",
        "The width is bad if `test.shape[1] not in (d, d + 1)`.",
        "The codes are bad if `train.min() < 1 or test.min() < 1`. If all is well, `return d`.",
    ],
    mistakes={
        "You count the class as an attribute. d is one less than the width of `train`.": (
            _counting(lambda train, test: train.shape[1])
        ),
        "You take d from `test`, which may or may not have a class column. Use `train`.": (
            _counting(lambda train, test: test.shape[1] - 1)
        ),
        "You return the width of `test`, which may include the class. Take d from `train`.": (
            _counting(lambda train, test: test.shape[1])
        ),
        "It never refuses a table. Only `raise ValueError(...)` does that: a `print`, or a "
        "`ValueError` without `raise`, lets the function carry on.": (
            lambda train, test: train.shape[1] - 1
        ),
        "You count rows. The number of columns is `train.shape[1]`.": (
            _counting(lambda train, test: len(train) - 1)
        ),
    },
)


def _cells(test: Ints, levels: Sequence[int], is_unknown: Function = np.greater) -> list[Any]:
    places = np.argwhere(is_unknown(test[:, : len(levels)], levels))
    return [(i, j, test[i, j]) for i, j in places]


UNKNOWN_CELLS = Exercise(
    "unknown_cells",
    cases=lambda rng: [
        (np.array([[1, 3], [3, 2], [5, 1]]), [3, 2]),
        (np.array([[2, 4, 1], [1, 1, 2], [3, 2, 6], [2, 3, 3], [1, 5, 1]]), [2, 4, 3]),
        (rng.integers(1, 6, (7, 4)), [4, 5, 3, 4]),
    ],
    edge_cases={
        "`test` has a class column": (np.array([[1, 2, 7], [4, 1, 9]]), [3, 2]),
        "every level is known, which should give an empty list": (np.array([[3, 2]]), [3, 2]),
    },
    view=lambda cells: sorted(tuple(cell) for cell in cells),
    hints=[
        "Start with an empty list. Loop over the rows, and inside that over the attributes.",
        "Let `j` run over `range(len(levels))`, so that it never reaches a class column.",
        "Wherever `test[i, j] > levels[j]`, append `(i, j, test[i, j])`.",
    ],
    mistakes={
        "You report a code that equals `levels[j]`. That is the last known level: use `>`.": (
            lambda test, levels: _cells(test, levels, np.greater_equal)
        ),
        "You report the known levels. A code is unknown when it is above `levels[j]`.": (
            lambda test, levels: _cells(test, levels, np.less_equal)
        ),
        "You compare every code with the largest of `levels`. Each attribute has its own.": (
            lambda test, levels: _cells(test, [max(levels)] * len(levels))
        ),
        "You skip the last column, though `test` may have no class. Look at the first "
        "`len(levels)` columns.": lambda test, levels: _cells(test, levels[: test.shape[1] - 1]),
        "The row and the attribute are swapped. Give `(i, j, code)`.": (
            lambda test, levels: [(j, i, code) for i, j, code in _cells(test, levels)]
        ),
        "You count rows and attributes from 1. Only the codes do that.": (
            lambda test, levels: [(i + 1, j + 1, code) for i, j, code in _cells(test, levels)]
        ),
        "The code is missing. Give all three of `(i, j, code)`.": (
            lambda test, levels: [cell[:2] for cell in _cells(test, levels)]
        ),
        "The third value is `levels[j]`. It should be the code that was found, `test[i, j]`.": (
            lambda test, levels: [(i, j, levels[j]) for i, j, _ in _cells(test, levels)]
        ),
        "You stop at the first unknown cell. Is `return` inside a loop?": (
            lambda test, levels: _cells(test, levels)[:1]
        ),
        "You report only the first unknown cell of each row. Report them all.": (
            lambda test, levels: list({c[0]: c for c in _cells(test, levels)[::-1]}.values())
        ),
    },
)


def _tables(rng: Generator) -> Iterator[Arguments]:
    yield TRAIN, np.array([[1, 2, 2], [2, 1, 5], [3, 1, 2], [1, 1, 5]]), [3, 2], 1
    for n, levels, classes, a in [(17, [4, 2, 5, 3], [2, 7, 4], 0.3), (22, [3, 6, 4], [8, 3], 4)]:
        train, test = (
            np.column_stack(
                [rng.integers(1, ends, (rows, len(levels))), unbalanced_labels(rng, rows, classes)]
            )
            # The training rows lack the last level of some attributes.
            for rows, ends in [(n, np.maximum(levels, 3)), (28, np.add(levels, 1))]
        )
        yield train, test, levels, a


def _classifier(
    score: Function | None = None, answer: Function = lambda classes, s: classes[s.argmax(axis=1)]
) -> Function:
    """A version of `naive_bayes` that scores rows, or picks classes from scores, in its own way."""

    def version(train: Ints, test: Ints, levels: list[int], a: float) -> Arguments:
        _, kept, rate = right.naive_bayes(train, test, levels, a)
        *columns, y = train.T
        tables = [right.likelihoods(x, y, v, a) for x, v in zip(columns, levels)]
        priors, rows = right.class_priors(y), test[kept, : len(levels)]
        scores = np.array([(score or right.log_scores)(priors, tables, row) for row in rows])
        predicted = answer(np.unique(y), scores)
        return predicted, kept, rate if rate is None else np.mean(predicted != test[kept, -1])

    return version


def _reporting(
    rate: Function = lambda rate, *_: rate,
    rows: Function = lambda kept, _: kept,
    unmarked: Function = lambda *_: None,
) -> Function:
    """A version of `naive_bayes` that predicts rightly, but alters the rate or the kept rows."""

    def version(train: Ints, test: Ints, levels: list[int], a: float) -> Arguments:
        predicted, kept, true_rate = right.naive_bayes(train, test, levels, a)
        if true_rate is None:
            return predicted, rows(kept, test), unmarked(predicted, test[kept, -1])
        return predicted, rows(kept, test), rate(true_rate, kept, test)

    return version


NAIVE_BAYES = Exercise(
    "naive_bayes",
    cases=_tables,
    edge_cases={
        "`test` has no class column": (TRAIN, np.array([[1, 2], [2, 1], [3, 2]]), [3, 2], 1),
        "some test rows have unknown levels, and should be left out": (
            TRAIN,
            np.array([[4, 1, 2], [1, 2, 2], [5, 3, 5], [2, 1, 2], [2, 1, 5], [1, 3, 2]]),
            [3, 2],
            1,
        ),
        "a test row has an unknown level and no class": (
            TRAIN,
            np.array([[1, 3], [2, 1]]),
            [3, 2],
            1,
        ),
        "`a` is 0": (TRAIN, np.array([[1, 2, 2], [2, 1, 2]]), [3, 2], 0),
        **{when: (*tables, [3, 2], 1) for when, tables in REFUSED.items()},
    },
    parts=("predicted", "kept_rows", "rate"),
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
            _classifier(answer=lambda classes, s: s.argmax(axis=1))
        ),
        "You predict the best score's position plus 1, but the classes need not be 1, 2, 3. "
        "Look the position up in `np.unique(y)`.": (
            _classifier(answer=lambda classes, s: s.argmax(axis=1) + 1)
        ),
        "You look the best score's position up in the training rows' classes. Look it up in "
        "`np.unique(y)`, which has each class once.": lambda train, *rest: _classifier(
            answer=lambda _, s: train[s.argmax(axis=1), -1]
        )(train, *rest),
        "You pick the class with the lowest score. Logs are negative, but the highest still "
        "wins.": _classifier(answer=lambda classes, s: classes[s.argmin(axis=1)]),
        "You predict the best score itself. Use `np.argmax`, and look up its class.": (
            _classifier(answer=lambda classes, s: s.max(axis=1))
        ),
        "The priors have no say in your predictions.": (
            _classifier(lambda priors, *rest: right.log_scores(np.ones_like(priors), *rest))
        ),
        "Your scores add the prior without its log.": (
            _classifier(_scoring(lambda p, f: p + np.log(f).sum(0)))
        ),
        "The last attribute has no say in your predictions. All d of them count.": (
            _classifier(lambda priors, tables, row: right.log_scores(priors, tables[:-1], row))
        ),
        "You always smooth with 1. Pass `a` on to `learn` or `likelihoods`.": (
            lambda train, test, levels, a: right.naive_bayes(train, test, levels, 1)
        ),
        "Your likelihoods are not smoothed. Pass `a` on to `learn` or `likelihoods`.": (
            lambda train, test, levels, a: right.naive_bayes(train, test, levels, 0)
        ),
        "You learn from `test`. The priors and the tables must come from `train`.": (
            lambda train, test, levels, a: right.naive_bayes(test, test, levels, a)
        ),
        "You classify the rows of `train`. Classify those of `test`.": (
            lambda train, test, levels, a: right.naive_bayes(train, train, levels, a)
        ),
        "Your rate is the accuracy. It should be the share of wrong predictions.": (
            _reporting(rate=lambda rate, kept, test: 1 - rate)
        ),
        "Your rate is the number of errors. Divide it by the number of kept rows.": (
            _reporting(rate=lambda rate, kept, test: rate * len(kept))
        ),
        "Your rate divides by all the test rows. Divide by the number of kept rows.": (
            _reporting(rate=lambda rate, kept, test: rate * len(kept) / len(test))
        ),
        "Your rate is 0 when `test` has no class column, which claims no errors. Return None.": (
            _reporting(unmarked=lambda *_: 0)
        ),
        "With no class column, you mark the predictions against the last attribute. The rate "
        "should be None unless `test` has d + 1 columns.": (
            _reporting(unmarked=lambda predicted, last: np.mean(predicted != last))
        ),
        "`kept_rows` is a True/False mask. Return the rows' numbers: `np.where(mask)[0]`.": (
            _reporting(rows=lambda kept, test: np.isin(range(len(test)), kept))
        ),
        "`kept_rows` holds the rows themselves. Return their numbers.": (
            _reporting(rows=lambda kept, test: test[kept])
        ),
        "`kept_rows` counts from 1. Rows count from 0.": _reporting(rows=lambda kept, _: kept + 1),
        "`kept_rows` numbers the rows afresh after some are dropped. Give their numbers in "
        "`test`.": _reporting(rows=lambda kept, _: np.arange(len(kept))),
    },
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
    edge_cases={
        "a value equals its threshold": (
            np.array([[2.0, 5.0], [3.0, 4.0], [1.0, 6.0]]),
            np.array([2.0, 5.0]),
        )
    },
    hints=[
        "Compare each value with the threshold of its column.",
        "Broadcasting lines a vector up with the columns, so `X > thresholds` needs no loop.",
        "That gives True and False. Put it in brackets, and add `.astype(int)`.",
    ],
    mistakes={
        "A value that equals its threshold gets 1. It must be strictly above: use `>`.": (
            lambda X, thresholds: thresholds <= X
        ),
        "1 and 0 are the wrong way round. Values above the threshold get 1.": (
            lambda X, thresholds: thresholds >= X
        ),
        "You cut at the columns' means. Use the `thresholds` that you are given.": (
            lambda X, thresholds: X.mean(axis=0) < X
        ),
        "Every column is cut at the first threshold. Each has its own.": (
            lambda X, thresholds: thresholds[0] < X
        ),
        "`.astype(int)` acts on the thresholds alone. Put brackets round the comparison.": (
            lambda X, thresholds: thresholds.astype(int) < X
        ),
        "You return the codes 1 and 2. This function gives 0 and 1.": (
            lambda X, thresholds: (thresholds < X) + 1
        ),
        "Values above the threshold stay as they were. They should become 1.": (
            lambda X, thresholds: np.where(thresholds < X, X, 0)
        ),
        "Values that are not above the threshold stay as they were. They should become 0.": (
            lambda X, thresholds: np.where(thresholds < X, 1, X)
        ),
        "You write the ones and then compare again, so the new ones are cut too. Compare once.": (
            lambda X, thresholds: (thresholds < X) & (thresholds < 1)
        ),
    },
)


def _bell(
    height: Function = lambda v: -np.log(2 * np.pi * v) / 2,
    fall: Function = lambda gap, v: gap**2 / (2 * v),
) -> Function:
    """A version of `gaussian_log_density` with one of its two terms replaced."""
    return lambda x, mean, variance: height(variance) - fall(x - mean, variance)


GAUSSIAN_LOG_DENSITY = Exercise(
    "gaussian_log_density",
    cases=lambda rng: [
        (5.0, 2.0, 4.0),
        (numbers(rng, 5), 3.5, 0.6),
        (numbers(rng, 3), numbers(rng, 3), numbers(rng, 3, low=2)),
        (numbers(rng, 4, 3), numbers(rng, 3), numbers(rng, 3, low=2)),
    ],
    edge_cases={"x is far from the mean": (np.array([60.0, 300.0]), 2.0, 0.5)},
    hints=[
        "Copy the second formula, term by term. `variance` is already σ², so do not square it.",
        "The first term is `-0.5 * np.log(2 * np.pi * variance)`.",
        "From that, subtract `(x - mean) ** 2 / (2 * variance)`, with both pairs of brackets.",
    ],
    mistakes={
        "You compute the density and then its log. Far from the mean the density underflows to "
        "0: use the formula for the log directly.": (
            lambda x, mean, variance: np.log(np.exp(right.gaussian_log_density(x, mean, variance)))
        ),
        "That is the density. Return its log, by the second formula.": (
            lambda x, mean, variance: np.exp(right.gaussian_log_density(x, mean, variance))
        ),
        "You treat `variance` as the standard deviation. It is σ² already: do not square it.": (
            lambda x, mean, variance: right.gaussian_log_density(x, mean, variance**2)
        ),
        "You use the standard deviation where the formula has the variance σ².": (
            lambda x, mean, variance: right.gaussian_log_density(x, mean, variance**0.5)
        ),
        "The second term squares `variance`, which is σ² already.": (
            _bell(fall=lambda gap, v: gap**2 / (2 * v**2))
        ),
        "The second term divides by the standard deviation. It should be the variance.": (
            _bell(fall=lambda gap, v: gap**2 / (2 * v**0.5))
        ),
        "`/ 2 * variance` multiplies by the variance. Put brackets round `2 * variance`.": (
            _bell(fall=lambda gap, v: gap**2 / 2 * v)
        ),
        "The second term lacks the 2 below the line.": _bell(fall=lambda gap, v: gap**2 / v),
        "The second term is not divided by the variance.": _bell(fall=lambda gap, v: gap**2 / 2),
        "`x - mean` is not squared.": _bell(fall=lambda gap, v: gap / (2 * v)),
        "The second term is added. Subtract it: the density falls away from the mean.": (
            _bell(fall=lambda gap, v: -(gap**2) / (2 * v))
        ),
        "The first term, -½ log(2πσ²), is missing. It differs between classes, so it matters.": (
            _bell(height=lambda v: 0)
        ),
        "The first term lacks its ½.": _bell(height=lambda v: -np.log(2 * np.pi * v)),
        "The first term lacks its minus sign.": _bell(height=lambda v: np.log(2 * np.pi * v) / 2),
        "The first term lacks the 2π inside its log.": _bell(height=lambda v: -np.log(v) / 2),
        "The first term lacks the variance inside its log.": (
            _bell(height=lambda v: -np.log(2 * np.pi) / 2)
        ),
        "The first term squares `variance`, which is σ² already.": (
            _bell(height=lambda v: -np.log(2 * np.pi * v**2) / 2)
        ),
        "The first term has the standard deviation inside its log. It should be the variance.": (
            _bell(height=lambda v: -np.log(2 * np.pi * v**0.5) / 2)
        ),
        "The first term's log is to base 10. Use the natural log, `np.log`.": (
            _bell(height=lambda v: -np.log10(2 * np.pi * v) / 2)
        ),
        "Only the mean is squared. Put brackets round `x - mean`.": (
            lambda x, mean, variance: (
                right.gaussian_log_density(0, 0, variance) - (x - mean**2) / (2 * variance)
            )
        ),
        "You add the log densities up. Return one for each element.": (
            lambda x, mean, variance: np.sum(right.gaussian_log_density(x, mean, variance))
        ),
    },
)
