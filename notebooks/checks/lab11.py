"""Lab 11's exercises: the parts of the Spemann classifier."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np
from numpy.random import Generator

from labkit.arrays import Floats, Ints, Labels
from labkit.exercises.cases import numbers, unbalanced_labels
from labkit.exercises.exercise import Arguments, Exercise, Function
from labkit.exercises.reference import right

ROOT_2PI = np.sqrt(2 * np.pi)


def _density_cases(rng: Generator) -> Iterator[Arguments]:
    yield np.array([2.0, 3.0, 5.5]), np.array([2.5, 4.0]), 0.5
    yield numbers(rng, 7), numbers(rng, 4), 1.7
    yield numbers(rng, 5), numbers(rng, 9), 0.8


def _bells(bell: Callable[[Floats, float], Floats]) -> Function:
    """A kernel density that averages `bell(x - sample, bandwidth)`."""
    return lambda samples, x, h: bell(x[:, None] - samples, h).mean(axis=1)


def _bell(gap: Floats, h: float) -> Floats:
    return np.exp(-((gap / h) ** 2) / 2) / (h * ROOT_2PI)


KERNEL_DENSITY = Exercise(
    "kernel_density",
    cases=_density_cases,
    hints=[
        "Start with one point: find z for every sample, turn each z into a bell's height, and "
        "take their mean. Then do that for each point of `x`.",
        "`z = (x[:, None] - samples) / bandwidth` has a row per point and a column per sample.",
        "The heights are `np.exp(-z**2 / 2) / (bandwidth * np.sqrt(2 * np.pi))`. Take the mean "
        "of each row, with `axis=1`.",
    ],
    mistakes={
        "The density is not divided by the bandwidth. A wider bell must be lower, to keep its "
        "area at 1.": _bells(lambda gap, h: _bell(gap, h) * h),
        "The factor √(2π) is missing below the line.": (
            _bells(lambda gap, h: _bell(gap, h) * ROOT_2PI)
        ),
        "Every bell has height 1. Divide by h √(2π), so that its area is 1.": (
            _bells(lambda gap, h: _bell(gap, h) * h * ROOT_2PI)
        ),
        "You multiply by √(2π) where you should divide. Put brackets round all that is below "
        "the line.": _bells(lambda gap, h: _bell(gap, h) * ROOT_2PI**2),
        "You multiply by the bandwidth where you should divide. Put brackets round all that is "
        "below the line.": _bells(lambda gap, h: _bell(gap, h) * h**2),
        "You divide by 2π. It should be its square root.": (
            _bells(lambda gap, h: _bell(gap, h) / ROOT_2PI)
        ),
        "The bandwidth is under the root. It stands outside: h √(2π).": (
            _bells(lambda gap, h: _bell(gap, h) * h**0.5)
        ),
        "The exponent is -z², and should be -z² / 2.": _bells(
            lambda gap, h: _bell(gap * 2**0.5, h)
        ),
        "The exponent has lost its minus sign, so far samples count most. Note that `(-z) ** 2` "
        "is positive.": _bells(lambda gap, h: np.exp((gap / h) ** 2 / 2) / (h * ROOT_2PI)),
        "z is not squared in the exponent.": (
            _bells(lambda gap, h: np.exp(-gap / h / 2) / (h * ROOT_2PI))
        ),
        "The exponent does not use the bandwidth. Divide x - sample by it before squaring.": (
            _bells(lambda gap, h: _bell(gap * h, h))
        ),
        "The exponent divides the squared gap by h, and should divide it by h².": (
            _bells(lambda gap, h: _bell(gap * h**0.5, h))
        ),
        "The exponent multiplies by h², and should divide by it. Are brackets missing?": (
            _bells(lambda gap, h: _bell(gap * h**2, h))
        ),
        "Only the sample is divided by the bandwidth. Put brackets round x - sample.": (
            lambda samples, x, h: right.kernel_density(samples, x * h, h)
        ),
        "Each point's density includes those before it. Start the total afresh for each point.": (
            lambda samples, x, h: right.kernel_density(samples, x, h).cumsum()
        ),
        "You add the bells up. Divide by the number of samples too.": (
            lambda samples, x, h: right.kernel_density(samples, x, h) * len(samples)
        ),
        "You divide by the number of points in `x`. It should be the number of samples.": (
            lambda samples, x, h: right.kernel_density(samples, x, h) * len(samples) / len(x)
        ),
        "You average over the points of `x`, which gives a value per sample. Use the other axis.": (
            lambda samples, x, h: right.kernel_density(x, samples, h)
        ),
        "You average over the points as well as the samples. Give `mean` or `sum` an axis.": (
            lambda samples, x, h: right.kernel_density(samples, x, h).mean()
        ),
        "`x` and `samples` meet element by element, but every point must meet every sample. "
        "Make `x` a column, `x[:, None]`, or loop over it.": lambda samples, x, h: x - samples,
    },
)


def _mad(samples: Floats) -> float:
    return float(np.median(abs(samples - np.median(samples))))


def _shrinking(sigma: Function) -> Function:
    return lambda samples: sigma(samples) * (4 / (3 * len(samples))) ** 0.2


ROBUST_BANDWIDTH = Exercise(
    "robust_bandwidth",
    cases=lambda rng: [
        (np.array([4.0, 1.0, 9.5, 2.5, 5.0]),),
        *[(numbers(rng, n) ** 2,) for n in (8, 13)],
    ],
    edge_cases={"the MAD is zero, where σ should be the range": (np.array([3.0, 3, 8, 3, 2]),)},
    hints=[
        "Three steps: the MAD, then σ (with an `if` for a MAD of zero), then the bandwidth.",
        "The deviations are `abs(samples - np.median(samples))`, and the MAD is their median. "
        "The range is `samples.max() - samples.min()`.",
        "Return `sigma * (4 / (3 * len(samples))) ** (1 / 5)`. Every bracket matters.",
    ],
    mistakes={
        "Your σ is the standard deviation. Use the MAD / 0.6745.": _shrinking(np.std),
        "Your σ is the MAD itself. Divide it by 0.6745.": _shrinking(_mad),
        "You multiply the MAD by 0.6745. Divide it.": _shrinking(lambda s: _mad(s) * 0.6745),
        "You take the mean of the deviations. The MAD is their median.": (
            _shrinking(lambda s: np.mean(abs(s - np.median(s))) / 0.6745)
        ),
        "Your deviations are from the mean. Measure them from the median.": (
            _shrinking(lambda s: np.median(abs(s - s.mean())) / 0.6745)
        ),
        "You use means where the MAD uses medians, both times.": (
            _shrinking(lambda s: np.mean(abs(s - s.mean())) / 0.6745)
        ),
        "Your σ is the range even here, where the MAD is not zero. Did you take the deviations' "
        "absolute values?": _shrinking(np.ptp),
        "`4 / 3 * n` multiplies by n. Write `4 / (3 * n)`.": (
            lambda s: _mad(s) / 0.6745 * (4 / 3 * len(s)) ** 0.2
        ),
        "`** 1 / 5` raises to the power 1 and then divides by 5. Write `** (1 / 5)`.": (
            lambda s: _mad(s) / 0.6745 * (4 / (3 * len(s))) / 5
        ),
        "The power 1/5 takes in σ too. It applies to 4 / 3n alone.": (
            lambda s: (_mad(s) / 0.6745 * 4 / (3 * len(s))) ** 0.2
        ),
        "When the MAD is zero, you divide the range by 0.6745. σ is then the range itself.": (
            _shrinking(lambda s: (_mad(s) or float(np.ptp(s))) / 0.6745)
        ),
        "When the MAD is zero, you return the range. That is only σ: go on to find h from it.": (
            lambda s: right.robust_bandwidth(s) if _mad(s) else np.ptp(s)
        ),
        "That is σ. Multiply it by (4 / 3n) to the power 1/5.": lambda s: _mad(s) / 0.6745,
    },
)


def _labelled_tables(rng: Generator) -> Iterator[Arguments]:
    X = np.array([[1.0, 2, 7], [5, 1, 2], [3, 6, 4], [6, 4, 8], [10, 7, 5]])
    yield X, np.array([7, 3, 7, 3, 3])
    for rows, factors, classes in [(7, 4, [2, 5, 9]), (9, 3, [1, 4, 6, 8])]:
        y = rng.permutation(np.append(unbalanced_labels(rng, rows, classes), classes))
        yield numbers(rng, len(y), factors), y


def _by_class(weight: Function) -> Function:
    """Factors x classes of `weight(the class's rows, all the rows)`."""
    return lambda X, y: np.transpose([weight(X[y == label], X) for label in np.unique(y)])


def _variance(rows: Floats) -> Floats:
    return rows.var(axis=0, ddof=1)


def _in_order_of_appearance(X: Floats, y: Labels) -> Floats:
    return right.dispersion_weights(X, y)[:, np.unique(y, return_index=True)[1].argsort()]


DISPERSION_WEIGHTS = Exercise(
    "dispersion_weights",
    cases=_labelled_tables,
    edge_cases={
        "the classes are words": (
            np.array([[1.0, 2, 4], [5, 1, 3], [3, 6, 9], [6, 4, 5]]),
            np.array(["oak", "ash", "oak", "ash"]),
        )
    },
    hints=[
        "Loop over `np.unique(y)`. Each class gives one column of the result.",
        "`rows = X[y == label]` are a class's rows, and `rows.mean(axis=0)` has a mean per factor.",
        "A column is `rows.mean(axis=0) / rows.var(axis=0, ddof=1)`. Join the columns with "
        "`np.column_stack`.",
    ],
    mistakes={
        "That is variance / mean, the index of dispersion. The weight is its inverse.": (
            _by_class(lambda rows, X: _variance(rows) / rows.mean(axis=0))
        ),
        "Your variance divides by n. The sample variance divides by n - 1: `ddof=1`.": (
            _by_class(lambda rows, X: rows.mean(axis=0) / rows.var(axis=0))
        ),
        "That is variance / mean, upside down; and the variance needs `ddof=1`.": (
            _by_class(lambda rows, X: rows.var(axis=0) / rows.mean(axis=0))
        ),
        "You divide by the standard deviation. Divide by the variance, its square.": (
            _by_class(lambda rows, X: rows.mean(axis=0) / rows.std(axis=0, ddof=1))
        ),
        "You divide by the standard deviation. Divide by the variance, with `ddof=1`.": (
            _by_class(lambda rows, X: rows.mean(axis=0) / rows.std(axis=0))
        ),
        "Your variance is over all the rows. Take it over the class's own.": (
            _by_class(lambda rows, X: rows.mean(axis=0) / _variance(X))
        ),
        "Your mean is over all the rows. Take it over the class's own.": (
            _by_class(lambda rows, X: X.mean(axis=0) / _variance(rows))
        ),
        "Every class gets the weights of the whole table. Pick out its rows first.": (
            _by_class(lambda rows, X: X.mean(axis=0) / _variance(X))
        ),
        "You pool all the factors into one mean and variance. Give both `axis=0`.": (
            _by_class(lambda rows, X: rows.mean() / rows.var(ddof=1))
        ),
        "Within a class, every factor gets the same pooled weight. Give `mean` and `var` "
        "`axis=0`.": _by_class(lambda rows, X: np.full(X.shape[1], rows.mean() / rows.var(ddof=1))),
        "You have a row per class. It should be a row per factor: transpose it.": (
            lambda X, y: right.dispersion_weights(X, y).T
        ),
        "The weights are right, but laid out class after class along the rows. Swap rows and "
        "columns with `.T`: `reshape` does not do that.": (
            lambda X, y: right.dispersion_weights(X, y).T.reshape(X.shape[1], -1)
        ),
        "Your variance pools all the factors. Give it `axis=0`, as for the mean.": (
            _by_class(lambda rows, X: rows.mean(axis=0) / rows.var(ddof=1))
        ),
        "You have a row per class, so transpose it; and the variance needs `ddof=1`.": (
            lambda X, y: _by_class(lambda rows, X: rows.mean(axis=0) / rows.var(axis=0))(X, y).T
        ),
        "Your classes come in the order of a `set`, which is not sorted. Use `np.unique(y)`.": (
            lambda X, y: right.dispersion_weights(X, y)[:, np.unique(y).searchsorted([*set(y)])]
        ),
        "You take the classes to be 0, 1, 2 and so on. Loop over `np.unique(y)`.": (
            lambda X, y: np.transpose(
                [X[y == k].mean(axis=0) / _variance(X[y == k]) for k in range(len(set(y)))]
            )
        ),
        "Your classes come in the order in which `y` first shows them. Use sorted order, as "
        "`np.unique` gives.": _in_order_of_appearance,
    },
)


def _gaps(modes: Floats) -> Floats:
    """Factors x pairs of classes."""
    return np.transpose([a - b for a, b in combinations(modes.T, 2)])


FACTOR_RANKS = Exercise(
    "factor_ranks",
    cases=lambda rng: [
        (np.array([[2.0, 7, 3, 5], [4, 1, 9, 9]]), np.array([10.0, 20])),
        *[(numbers(rng, d, k), numbers(rng, d, low=9, high=30)) for d, k in [(4, 3), (3, 5)]],
    ],
    edge_cases={"there are two classes": (np.array([[2.0, 7], [4, 1], [3, 3]]), np.r_[8.0, 5, 2])},
    hints=[
        "For one factor: list the distance between each pair of its modes, take the mean of the "
        "list, and divide by the factor's range.",
        "`for row in modes` visits the factors. Collect a mean gap for each, and at the end divide "
        "the array of them by `ranges`.",
        "One factor's mean gap is `np.mean([abs(a - b) for a, b in combinations(row, 2)])`.",
    ],
    mistakes={
        "The mean gaps are not divided by the ranges, so a factor's units decide its rank.": (
            lambda modes, ranges: right.factor_ranks(modes, ranges) * ranges
        ),
        "You multiply by the ranges. Divide by them.": (
            lambda modes, ranges: right.factor_ranks(modes, ranges) * ranges**2
        ),
        "You divide by the range of the modes. Use `ranges`, which covers all the data.": (
            lambda modes, ranges: right.factor_ranks(modes, np.ptp(modes, axis=1))
        ),
        "You divide the gaps by K², as if each class made a pair with itself too. K classes make "
        "K (K - 1) / 2 pairs.": (
            lambda modes, ranges: abs(modes[:, None] - modes[..., None]).mean(axis=(1, 2)) / ranges
        ),
        "You add up the gaps. Take their mean.": (
            lambda modes, ranges: abs(_gaps(modes)).sum(axis=1) / ranges
        ),
        "You divide by the number of classes. Divide by the number of pairs.": (
            lambda modes, ranges: abs(_gaps(modes)).sum(axis=1) / modes.shape[1] / ranges
        ),
        "You always divide by 3, as in the example. The number of pairs depends on the classes.": (
            lambda modes, ranges: abs(_gaps(modes)).sum(axis=1) / 3 / ranges
        ),
        "The differences keep their signs, and so can cancel. Take `abs` of each.": (
            lambda modes, ranges: _gaps(modes).mean(axis=1) / ranges
        ),
        "You take `abs` after the mean, when differences have already cancelled. Take it first.": (
            lambda modes, ranges: abs(_gaps(modes).mean(axis=1)) / ranges
        ),
        "You compare only neighbouring classes. Compare every pair.": (
            lambda modes, ranges: abs(np.diff(modes)).mean(axis=1) / ranges
        ),
        "You measure each mode's distance from their mean. Measure between pairs of modes.": (
            lambda modes, ranges: abs(modes.T - modes.mean(axis=1)).mean(axis=0) / ranges
        ),
        "Each factor's mean includes the gaps of those before it. Start afresh for each factor.": (
            lambda modes, ranges: (
                [abs(_gaps(modes[: j + 1])).mean() for j in range(len(modes))] / ranges
            )
        ),
        "You use only the widest gap. Take the mean over every pair.": (
            lambda modes, ranges: np.ptp(modes, axis=1) / ranges
        ),
    },
)


def _gradient_readings(rng: Generator) -> Iterator[Arguments]:
    yield np.array([[0.5, 0.4, 0.1], [0.1, 0.3, 0.6]]), np.array([[2.0, 4, 9], [7, 3, 2]])
    for shape in [(7, 4), (5, 6), (12, 3)]:
        yield rng.uniform(0.05, 0.9, shape).round(3), numbers(rng, *shape)


FACTOR_VOTES = Exercise(
    "factor_votes",
    cases=_gradient_readings,
    edge_cases={
        "two classes tie, where the first should win": (
            np.array([[0.125, 0.5, 0.25], [0.5, 0.25, 0.125]]),
            np.array([[1.0, 2, 4], [1, 2, 4]]),
        )
    },
    hints=[
        "Score every class for every factor, and then find the best class in each row.",
        "`densities * weights` multiplies element by element.",
        "`argmax` gives the position of the largest value; `axis=1` does so for each row.",
    ],
    mistakes={
        "The weights are ignored. Multiply the densities by them first.": (
            lambda densities, weights: densities.argmax(axis=1)
        ),
        "The densities are ignored, so every sample would get the same votes.": (
            lambda densities, weights: weights.argmax(axis=1)
        ),
        "You add the weights to the densities. Multiply them.": (
            lambda densities, weights: (densities + weights).argmax(axis=1)
        ),
        "You divide by the weights. Multiply by them.": (
            lambda densities, weights: (densities / weights).argmax(axis=1)
        ),
        "You find the best factor for each class. A factor is a row, so use `axis=1`.": (
            lambda densities, weights: (densities * weights).argmax(axis=0)
        ),
        "`argmax` without an axis gives one position in the whole table. Use `axis=1`.": (
            lambda densities, weights: (densities * weights).argmax()
        ),
        "You return the highest scores. A vote is the position of one: `argmax`, not `max`.": (
            lambda densities, weights: (densities * weights).max(axis=1)
        ),
        "Each factor votes for its lowest score. It should be the highest.": (
            lambda densities, weights: (densities * weights).argmin(axis=1)
        ),
        "You return all the scores. Return the position of the highest in each row.": np.multiply,
        "You add the factors' scores together. Each factor casts its own vote.": (
            lambda densities, weights: (densities * weights).sum(axis=0).argmax()
        ),
    },
    indices=True,
)


def _ballots(rng: Generator) -> Iterator[Arguments]:
    yield np.array([2, 4, 2]), np.array([0.3, 0.6, 0.1])
    yield np.array([1, 3, 3, 1]), np.array([0.2, 0.1, 0.5, 0.4])
    yield np.array([5, 2, 7, 2, 5]), np.array([0.3, 0.1, 0.6, 0.4, 0.15])
    yield np.array([4, 4, 4]), np.array([0.2, 0.5, 0.3])
    yield np.array([1, 0, 1]), np.array([0.2, 0.5, 0.3])
    for factors in [4, 5, 6, 7, 9] * 8:  # one answer tells little, so there are many
        yield rng.choice([0, 2, 3, 6], factors), (1 + rng.permutation(90)[:factors]) / 100


def _leaders(votes: Ints) -> Ints:
    tally = np.bincount(votes)
    return np.flatnonzero(tally == tally.max())


def _on_a_tie(answer: Function) -> Function:
    """The right decision, but for `answer(votes, ranks)` on a tie."""
    return lambda votes, ranks: (
        answer(votes, ranks) if len(_leaders(votes)) > 1 else _leaders(votes)[0]
    )


def _with_a_winner(answer: Function) -> Function:
    """The right decision on a tie, and otherwise `answer(votes, ranks)`."""
    return lambda votes, ranks: (
        votes[ranks.argmax()] if len(_leaders(votes)) > 1 else answer(votes, ranks)
    )


def _tally(votes: Ints) -> Ints:
    return np.unique(votes, return_counts=True)[1]


DECIDE = Exercise(
    "decide",
    cases=_ballots,
    edge_cases={
        "every vote is for class 0, so that `np.bincount` gives a single count": (
            np.array([0, 0, 0]),
            np.array([0.2, 0.5, 0.3]),
        )
    },
    hints=[
        "Count each class's votes. Then ask how many classes have the highest count.",
        "With `tally = np.bincount(votes)`, that number is `np.sum(tally == tally.max())`.",
        "If it is 1, return `tally.argmax()`. If not, the factor that decides is "
        "`ranks.argmax()`: return its vote.",
    ],
    mistakes={
        "The highest-ranked factor decides even when there is no tie. Count the votes first.": (
            lambda votes, ranks: votes[ranks.argmax()]
        ),
        "A tie goes to the lowest class number. Give it to the highest-ranked factor's vote.": (
            _on_a_tie(lambda votes, ranks: _leaders(votes)[0])
        ),
        "A tie goes to the tied class that comes first in `votes`. It should go to the "
        "highest-ranked factor's vote.": lambda votes, ranks: Counter(votes).most_common(1)[0][0],
        "You keep a tie among the tied classes. In this rule the highest-ranked factor's vote "
        "wins even if it is for another class.": (
            lambda votes, ranks: votes[(ranks * np.isin(votes, _leaders(votes))).argmax()]
        ),
        "On a tie you return the number of the highest-ranked factor. Return its vote.": (
            _on_a_tie(lambda votes, ranks: ranks.argmax())
        ),
        "On a tie you return the highest rank. Return the vote of the factor that has it.": (
            _on_a_tie(lambda votes, ranks: ranks.max())
        ),
        "On a tie you ask the factor with the lowest rank. Here a larger rank is better.": (
            _on_a_tie(lambda votes, ranks: votes[ranks.argmin()])
        ),
        "You return how many votes the winner got. Return which class it is.": (
            _with_a_winner(lambda votes, ranks: _tally(votes).max())
        ),
        "You return the winner's position among the classes that got votes. Look its class up in "
        "what `np.unique` returned.": _with_a_winner(lambda votes, ranks: _tally(votes).argmax()),
        "You use the winning class as a position in `votes`. It is already the answer.": (
            _with_a_winner(lambda votes, ranks: votes[_leaders(votes)[0]])
        ),
        "You ask for more than half of the votes. More than any other class is enough.": (
            lambda votes, ranks: (
                _leaders(votes)[0]
                if _tally(votes).max() > len(votes) / 2
                else votes[ranks.argmax()]
            )
        ),
        "You treat equal counts among the losers as a tie. Only a tie for first place is one.": (
            lambda votes, ranks: (
                _leaders(votes)[0]
                if len(set(_tally(votes))) == len(set(votes))
                else votes[ranks.argmax()]
            )
        ),
        "You treat any two equal counts as a tie, even two zeros. Look only at the highest.": (
            _with_a_winner(
                lambda votes, ranks: (
                    _leaders(votes)[0]
                    if len(set(np.bincount(votes))) > votes.max()
                    else votes[ranks.argmax()]
                )
            )
        ),
        "You notice a tie between two classes, but not one between three or more.": (
            lambda votes, ranks: (
                votes[ranks.argmax()] if len(_leaders(votes)) == 2 else _leaders(votes)[0]
            )
        ),
        "You weight the votes by the ranks. Every vote counts as 1; ranks only settle ties.": (
            lambda votes, ranks: np.bincount(votes, ranks).argmax()
        ),
    },
    indices=True,
)


def _readings_and_priors(rng: Generator) -> Iterator[Arguments]:
    yield np.array([[0.5, 0.1], [0.2, 0.4], [0.3, 0.9]]), np.array([0.25, 0.75])
    for factors, classes in [(4, 3), (2, 5)]:
        yield rng.uniform(0.05, 0.9, (factors, classes)).round(2), rng.dirichlet([3] * classes)


TOTAL_EVIDENCE = Exercise(
    "total_evidence",
    cases=_readings_and_priors,
    edge_cases={
        "the densities are tiny: take the log of each, just as it is, and then add": (
            np.array([[1e-200, 1e-150], [1e-180, 1e-190], [0.5, 0.2]]),
            np.array([0.4, 0.6]),
        )
    },
    hints=[
        "A class is a column. Add up the logs of its column, and the log of its prior.",
        "`np.log(densities)` takes every log at once, and `.sum(axis=0)` adds down the columns.",
        "Add `np.log(priors)` once, after the sum.",
    ],
    mistakes={
        "The priors are left out. Add their logs.": lambda d, priors: np.log(d).sum(axis=0),
        "You add the priors themselves. Add their logs.": (
            lambda d, priors: np.log(d).sum(axis=0) + priors
        ),
        "You multiply by the priors. Among logs, multiplying becomes adding `np.log(priors)`.": (
            lambda d, priors: np.log(d).sum(axis=0) * priors
        ),
        "You multiply by the priors' logs. Add them.": (
            lambda d, priors: np.log(d).sum(axis=0) * np.log(priors)
        ),
        "The prior is counted once for every factor. Add its log once, after the sum.": (
            lambda d, priors: np.log(d * priors).sum(axis=0)
        ),
        "You take the log of the densities' sum. Take the logs first, and then add.": (
            lambda d, priors: np.log(d.sum(axis=0) * priors)
        ),
        "You multiply the logs. The log of a product is the sum of the logs.": (
            lambda d, priors: np.log(d).prod(axis=0) + np.log(priors)
        ),
        "You add up the whole table, so every class gets the same sum. Use `axis=0`.": (
            lambda d, priors: np.log(d).sum() + np.log(priors)
        ),
        "You add along the rows, which gives a sum per factor. Use `axis=0` for one per class.": (
            lambda d, priors: np.log(d).sum(axis=1) + np.log(priors)
        ),
        "That is the product of the densities and the prior. Return its log.": (
            lambda d, priors: d.prod(axis=0) * priors
        ),
        "You return the winning class. Return every class's evidence.": (
            lambda d, priors: right.total_evidence(d, priors).argmax()
        ),
    },
)
