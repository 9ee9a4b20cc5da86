"""Lab 11's exercises: the parts of the Spemann classifier."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from labkit.arrays import Ints
from labkit.exercises.cases import numbers, unbalanced_labels
from labkit.exercises.exercise import Arguments, Exercise, Function
from labkit.exercises.reference import right

KERNEL_DENSITY = Exercise(
    "kernel_density",
    cases=lambda rng: [
        (np.array([2.0, 3.0, 5.5]), np.array([2.5, 4.0]), 0.5),
        (numbers(rng, 7, low=-5, high=5), numbers(rng, 4, low=-5, high=5), 1.7),
        (numbers(rng, 5, low=-5, high=3), numbers(rng, 9, low=-5, high=3), 0.8),
    ],
    hints=[
        "Start with one point: find z for every sample, turn each z into the kernel's height, and "
        "take their mean. Then do that for each point of `x`.",
        "`z = (x[:, None] - samples) / bandwidth` has a row per point and a column per sample.",
        "The heights are `np.exp(-z**2 / 2) / (bandwidth * np.sqrt(2 * np.pi))`. Take the mean "
        "of each row, with `axis=1`.",
    ],
    mistakes={
        "The density is not divided by the bandwidth. A wider kernel must be lower, to keep its "
        "area at 1.": lambda samples, x, h: right.kernel_density(samples, x, h) * h,
        "`x` and `samples` meet element by element, but every point must meet every sample. "
        "Make `x` a column, `x[:, None]`, or loop over it.": lambda samples, x, h: x - samples,
    },
    edge_cases={"a sample comes twice": (np.array([2.0, 2, 3]), np.array([2.0, 0]), 1.5)},
)


def _with_sigma(sigma: Function) -> Function:
    return lambda samples: sigma(samples) * (4 / (3 * len(samples))) ** 0.2


ROBUST_BANDWIDTH = Exercise(
    "robust_bandwidth",
    cases=lambda rng: [
        (np.array([4.0, 1.0, 9.5, 2.5, 5.0]),),
        (np.array([5.0, 2.5, 1.0, 4.0]),),
        (numbers(rng, 8) ** 2,),
        (numbers(rng, 13, low=-9, high=3),),
        (numbers(rng, 10, low=-9) / 100,),
    ],
    hints=[
        "Three steps: the MAD, then σ (with an `if` for a MAD of zero), then the bandwidth.",
        "The deviations are `abs(samples - np.median(samples))`, and the MAD is their median. "
        "The range is `samples.max() - samples.min()`.",
        "Return `sigma * (4 / (3 * len(samples))) ** (1 / 5)`. Every bracket matters.",
    ],
    mistakes={
        "Your σ is the standard deviation. Use the MAD / 0.6745.": _with_sigma(np.std),
        "Your MAD is the mean of the absolute deviations. It should be their median.": (
            _with_sigma(lambda s: np.mean(abs(s - np.median(s))) / 0.6745)
        ),
    },
    edge_cases={"the MAD is zero, where σ should be the range": (np.array([8.0, 3, 3, 3, -2]),)},
)


def _labelled_tables(rng: Generator) -> Iterator[Arguments]:
    X = np.array([[1.0, 2, 7], [5, 1, 2], [3, 6, 4], [6, 4, 8], [10, 7, 2]])
    yield X, np.array([7, 3, 7, 3, 3])
    for rows, factors, classes in [(7, 4, [2, 5, 9]), (9, 3, [1, 4, 6, 8])]:
        y = rng.permutation(np.append(unbalanced_labels(rng, rows, classes), classes))
        # No value comes twice, so that no variance is zero.
        yield rng.choice(np.arange(1, 99), (len(y), factors), replace=False) / 10, y


def _by_class(weight: Function) -> Function:
    """Factors x classes of `weight(the class's rows, all the rows)`."""
    return lambda X, y: np.transpose([weight(X[y == label], X) for label in np.unique(y)])


DISPERSION_WEIGHTS = Exercise(
    "dispersion_weights",
    cases=_labelled_tables,
    hints=[
        "Loop over `np.unique(y)`. Each class gives one column of the result.",
        "`rows = X[y == label]` are a class's rows, and `rows.mean(axis=0)` has a mean per factor.",
        "A column is `rows.mean(axis=0) / rows.var(axis=0, ddof=1)`. Join the columns with "
        "`np.column_stack`.",
    ],
    mistakes={
        "Your variance divides by n. The sample variance divides by n - 1: `ddof=1`.": (
            _by_class(lambda rows, X: rows.mean(axis=0) / rows.var(axis=0))
        ),
        "Your variance is over all the rows. Take it over the class's own.": (
            _by_class(lambda rows, X: rows.mean(axis=0) / X.var(axis=0, ddof=1))
        ),
    },
    edge_cases={
        "the classes are strings": (
            np.array([[1.0, 2, 4], [5, 1, 3], [3, 6, 9], [6, 4, 5]]),
            np.array(["oak", "ash", "oak", "ash"]),
        )
    },
)

FACTOR_RANKS = Exercise(
    "factor_ranks",
    cases=lambda rng: [
        (np.array([[2.0, 7, 3, 5], [4, 1, 9, 9]]), np.array([10.0, 20])),
        *[
            (numbers(rng, d, k, low=-5), numbers(rng, d, low=14, high=30))
            for d, k in [(4, 3), (3, 5)]
        ],
    ],
    hints=[
        "For one factor: list the distance between each pair of its modes, take the mean of the "
        "list, and divide by the factor's range.",
        "`for row in modes` visits the factors. Collect a mean gap for each, and at the end divide "
        "the array of them by `ranges`.",
        "One factor's mean gap is `np.mean([abs(a - b) for a, b in combinations(row, 2)])`.",
    ],
    mistakes={
        "Your mean is over K² pairs, as if each class made one with itself too. K classes make "
        "K (K - 1) / 2 pairs.": (
            lambda modes, ranges: abs(modes[:, None] - modes[..., None]).mean(axis=(1, 2)) / ranges
        ),
        "Only neighbouring classes are compared. Compare every pair.": (
            lambda modes, ranges: abs(np.diff(modes)).mean(axis=1) / ranges
        ),
    },
    edge_cases={"there are two classes": (np.array([[2.0, 7], [4, 1], [3, 3]]), np.r_[8.0, 5, 2])},
)


def _gradient_readings(rng: Generator) -> Iterator[Arguments]:
    yield np.array([[0.5, 0.4, 0.1], [0.1, 0.3, 0.6]]), np.array([[2.0, 4, 9], [7, 3, 2]])
    for shape, unit in [((7, 4), 1), ((5, 6), 1), ((12, 3), 100)]:
        yield rng.uniform(0.05, 0.9, shape).round(4), numbers(rng, *shape) / unit


FACTOR_VOTES = Exercise(
    "factor_votes",
    cases=_gradient_readings,
    hints=[
        "Score every class for every factor, and then find the best class in each row.",
        "`densities * weights` multiplies element by element.",
        "`argmax` gives the position of the largest value; `axis=1` does so for each row.",
    ],
    mistakes={
        "The weights have no say in your votes. Multiply the densities by them first.": (
            lambda densities, weights: densities.argmax(axis=1)
        ),
    },
    edge_cases={
        "two classes tie, where the first should win": (
            np.array([[0.125, 0.5, 0.25], [0.5, 0.25, 0.125]]),
            np.array([[1.0, 2, 4], [1, 2, 4]]),
        ),
        "all of a factor's densities are 0": (np.array([[0, 0], [0.1, 0.4]]), np.ones((2, 2))),
        "there is one class": (np.array([[0.1], [0.4]]), np.ones((2, 1))),
    },
    indices=True,
)


def _ballots(rng: Generator) -> Iterator[Arguments]:
    yield np.array([2, 4, 2]), np.array([0.3, 0.6, 0.1])
    yield np.array([1, 3, 3, 1]), np.array([0.2, 0.1, 0.5, 0.4])
    yield np.array([5, 2, 7, 2, 5]), np.array([0.3, 0.1, 0.6, 0.4, 0.15])
    yield np.array([4, 4, 4]), np.array([0.2, 0.5, 0.3])
    yield np.array([1, 0, 1]), np.array([0.2, 0.5, 0.3])
    yield np.array([3, 2, 6]), np.array([0.7, 0.2, 0.1])
    yield np.array([2, 0]), np.array([0.52, 0.56])
    yield np.array([1, 2, 2]), np.array([2.0, 1.0, 0.5])
    for factors in [4, 5, 6, 7, 9] * 5:  # one answer tells little, so there are many
        yield rng.choice([0, 2, 3, 6], factors), (1 + rng.permutation(90)[:factors]) / 100


def _leaders(votes: Ints) -> Ints:
    tally = np.bincount(votes)
    return np.flatnonzero(tally == tally.max())


DECIDE = Exercise(
    "decide",
    cases=_ballots,
    hints=[
        "Count each class's votes. Then ask how many classes have the highest count.",
        "With `tally = np.bincount(votes)`, that number is `np.sum(tally == tally.max())`.",
        "If it is 1, return `tally.argmax()`. If not, the factor that decides is "
        "`ranks.argmax()`: return its vote.",
    ],
    mistakes={
        "A tie goes to the lowest class number. Give it to the highest-ranked factor's vote.": (
            lambda votes, ranks: _leaders(votes)[0]
        ),
        "A tie stays among the tied classes. In this rule the highest-ranked factor's vote wins "
        "even if it is for another class.": (
            lambda votes, ranks: votes[(ranks * np.isin(votes, _leaders(votes))).argmax()]
        ),
        "The votes are weighted by the ranks. Every vote counts as 1; ranks only settle ties.": (
            lambda votes, ranks: np.bincount(votes, ranks).argmax()
        ),
    },
    edge_cases={
        "every vote is for class 0, so that `np.bincount` gives a single count": (
            np.array([0, 0, 0]),
            np.array([0.2, 0.5, 0.3]),
        ),
        "there is one factor": (np.array([3]), np.array([0.4])),
    },
    indices=True,
)


def _readings_and_priors(rng: Generator) -> Iterator[Arguments]:
    yield np.array([[0.5, 0.1], [0.2, 0.4], [0.3, 0.9]]), np.array([0.25, 0.75])
    for factors, classes in [(4, 3), (1, 5)]:
        yield rng.uniform(0.05, 2.5, (factors, classes)).round(2), rng.dirichlet([3] * classes)


TOTAL_EVIDENCE = Exercise(
    "total_evidence",
    cases=_readings_and_priors,
    hints=[
        "A class is a column. Add up the logs of its column, and the log of its prior.",
        "`np.log(densities)` takes every log at once, and `.sum(axis=0)` adds down the columns.",
        "Add `np.log(priors)` once, after the sum.",
    ],
    mistakes={
        "The prior counts once for every factor. Add its log once, after the sum.": (
            lambda d, priors: np.log(d * priors).sum(axis=0)
        ),
        "That takes the log of the densities' sum. Take the logs first, and then add.": (
            lambda d, priors: np.log(d.sum(axis=0) * priors)
        ),
        "You add along the rows, which gives a sum per factor. Use `axis=0` for one per class.": (
            lambda d, priors: np.log(d).sum(axis=1) + np.log(priors)
        ),
    },
    edge_cases={
        "the densities are tiny: take the log of each, just as it is, and then add": (
            np.array([[1e-200, 1e-150], [1e-180, 1e-190], [0.5, 0.2]]),
            np.array([0.4, 0.6]),
        )
    },
)
