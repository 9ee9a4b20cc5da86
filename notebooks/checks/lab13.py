"""Lab 13's exercises: bias and variance, ridge, and thresholds."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from labkit.arrays import Floats, Ints, with_bias
from labkit.exercises.cases import numbers, unbalanced_labels
from labkit.exercises.exercise import Arguments, Exercise
from labkit.exercises.reference import right

POLYNOMIAL_FEATURES = Exercise(
    "polynomial_features",
    cases=lambda rng: [
        (np.array([2.0, 5.0, 3.0]), 3),
        *((numbers(rng, n, low=-3, high=3), degree) for n, degree in [(6, 2), (4, 7)]),
    ],
    hints=[
        "There are `degree + 1` columns, because the first is x⁰, which is all ones.",
        "`x**power` is one column. `range(degree + 1)` gives every power.",
        "Put the columns in a list, and give the list to `np.column_stack`.",
    ],
    mistakes={
        "The column x⁰ is missing. Those ones are the bias column, for the intercept.": (
            lambda x, degree: right.polynomial_features(x, degree)[:, 1:]
        ),
        "The highest power is missing. A polynomial of degree d has d + 1 columns.": (
            lambda x, degree: right.polynomial_features(x, degree - 1)
        ),
        "The powers fall from left to right. Start with x⁰, so that `w[0]` is the intercept.": (
            lambda x, degree: np.vander(x, degree + 1)
        ),
    },
    edge_cases={
        "the degree is 0, which gives one column of ones": (np.array([4.0, 7.0]), 0),
        "x holds a zero, for which x⁰ is 1 too": (np.array([-2.0, 0.0, 3.0]), 1),
    },
)

BIAS_AND_VARIANCE = Exercise(
    "bias_and_variance",
    cases=lambda rng: [
        (np.array([[1.0, 4.0, 9.0], [3.0, 8.0, 7.0]]), np.array([4.0, 5.0, 6.0])),
        *((numbers(rng, fits, n), numbers(rng, n)) for fits, n in [(5, 3), (4, 7)]),
        (numbers(rng, 3, 4, low=-9, high=2), numbers(rng, 4, low=-9, high=-1)),
    ],
    hints=[
        "Both terms need the average fit: a vector with one value for each test point.",
        "The fits are the rows, so the average fit is `predictions.mean(axis=0)`.",
        "Take the mean squared difference twice: between the average fit and `truth`, and "
        "between `predictions` and the average fit.",
    ],
    mistakes={
        "Your first value is the whole error of the fits. The bias is that of their average: "
        "average the fits first, and then square.": (
            lambda p, truth: (np.mean((p - truth) ** 2), p.var(axis=0).mean())
        ),
        "Your bias is averaged over the points before it is squared, so too high at one point "
        "cancels too low at another.": (
            lambda p, truth: (np.mean(p - truth) ** 2, p.var(axis=0).mean())
        ),
        "Your variance is along each fit, from point to point. It should be from fit to fit, at "
        "each point.": lambda p, t: (right.bias_and_variance(p, t)[0], p.var(axis=1).mean()),
        "Your variance is round the mean of all the predictions. Each point has its own mean.": (
            lambda p, truth: (right.bias_and_variance(p, truth)[0], p.var())
        ),
    },
    edge_cases={
        "there is one fit, which is off by the same at two points": (
            np.array([[-1.0, 3.0, 2.0]]),
            np.array([-3.0, 1.0, 7.0]),
        ),
        "there is one test point": (np.array([[-4.0], [1.0], [1.0]]), np.array([2.0])),
    },
    parts=("squared_bias", "variance"),
)


def _ridge(X: Floats, y: Floats, added: Floats | float) -> Floats:
    return np.linalg.solve(X.T @ X + added, X.T @ y)


RIDGE_WEIGHTS = Exercise(
    "ridge_weights",
    cases=lambda rng: [
        (with_bias(numbers(rng, n, d, low=low)), numbers(rng, n, low=low), penalty)
        for n, d, low, penalty in [
            (4, 1, 1, 2.0),
            (7, 3, 1, 0.5),
            (10, 2, 1, 30.0),
            (5, 2, -20, 3.0),
        ]
    ],
    hints=[
        "This is lab 01's `normal_equations`, with one more term in the matrix.",
        "D has a row and a column for each weight: start from `np.eye(X.shape[1])`.",
        "Set `D[0, 0] = 0`, and give `X.T @ X + penalty * D` and `X.T @ y` to `np.linalg.solve`.",
    ],
    mistakes={
        "The intercept is penalised too, which pulls the whole fit towards zero. The top left "
        "entry of D is 0.": lambda X, y, penalty: _ridge(X, y, penalty * np.eye(X.shape[1])),
        "The penalty is added to every entry of XᵀX. It belongs on the diagonal only.": _ridge,
        "Your penalty is multiplied by the number of rows. E has the sum of the squared errors, "
        "not their mean.": lambda X, y, penalty: right.ridge_weights(X, y, penalty * len(y)),
    },
    edge_cases={
        "the penalty is 0": (with_bias(np.array([[1.0], [2.0], [4.0]])), np.arange(3.0), 0.0),
        "there are more weights than rows": (
            with_bias(np.array([[1.0, 5.0, 2.0], [3.0, 4.0, 7.0]])),
            np.array([2.0, 6.0]),
            1.5,
        ),
    },
)


def _correlations(X: Floats, y: Floats) -> Floats:
    return np.corrcoef(X.T, y)[-1, :-1]


def _features_to_rank(rng: Generator) -> Iterator[Arguments]:
    by_hand = np.array([[10.0, 4.0, 2.0], [30.0, 3.0, 1.0], [20.0, 2.0, 1.5], [60.0, 1.0, 1.6]])
    yield by_hand, np.array([0, 0, 1, 1]), 2
    for n, d, count in [(9, 6, 3), (12, 10, 7)]:
        X = rng.uniform(1, 9, (n, d)) * rng.choice([1, 10, 100], d)
        yield X.round(2), unbalanced_labels(rng, n, [1, 0]), count
    yield rng.uniform(-9, 3, (7, 5)).round(2), unbalanced_labels(rng, 7, [0, 1]), 5


MOST_CORRELATED = Exercise(
    "most_correlated",
    cases=_features_to_rank,
    hints=[
        "First find one number for each column: the absolute value of its correlation with `y`.",
        "Column j is `X[:, j]`. `np.argsort` gives positions, from the smallest value up.",
        "Sort the negated strengths with `np.argsort`, and keep the first `count` positions.",
    ],
    mistakes={
        "You rank by the signed correlation, so a strong negative one comes last. Take the "
        "absolute value.": lambda X, y, count: np.argsort(-_correlations(X, y))[:count],
        "These are the weakest columns. `np.argsort` puts the smallest value first.": (
            lambda X, y, count: np.argsort(abs(_correlations(X, y)))[:count]
        ),
        "You rank by the covariance, which favours columns with large units. The correlation "
        "divides by the standard deviations.": (
            lambda X, y, count: np.argsort(-abs((y - y.mean()) @ X))[:count]
        ),
    },
    edge_cases={
        "the strongest correlation is negative": (
            np.array([[1.0, 5.0, -2.0], [3.0, 4.0, -1.0], [4.0, -6.0, -1.2]]),
            np.array([0, 0, 1]),
            3,
        ),
        "a column's sign tells the classes apart, and the first two rows are equal": (
            np.array([[1.0, -3.0], [1.0, -3.0], [2.0, -2.0], [4.0, 3.0], [3.0, 2.0]]),
            np.array([1, 1, 1, 0, 0]),
            2,
        ),
        "the only column has a correlation of 0": (
            np.array([[2.0], [1.0], [3.0]]),
            np.array([1, 0, 0]),
            1,
        ),
    },
    indices=True,
)


def _scored_rows(rng: Generator, count: int) -> tuple[Ints, Floats]:
    """Labels, and distinct scores that tend to be higher for class 1."""
    y = unbalanced_labels(rng, count, [1, 0])
    ranks = (y + rng.normal(0, 1, count)).argsort().argsort()
    return y, np.sort(rng.choice(np.arange(1, 100), count, replace=False))[ranks] / 100


def _shares_of(y: Ints, scores: Floats, totals: tuple[int, int]) -> tuple[Floats, Floats]:
    fpr, tpr = right.roc_points(y, scores)
    return fpr * np.sum(y == 0) / totals[0], tpr * y.sum() / totals[1]


_FIVE_ROWS = np.array([0, 1, 0, 1, 0]), np.array([0.3, 0.9, 0.7, 0.4, 0.1])
_TIED_ROWS = np.array([1, 0, 1, 0, 0, 1, 0]), np.array([0.6, 0.6, 0.9, 0.2, 0.6, 0.2, 0.1])

ROC_POINTS = Exercise(
    "roc_points",
    cases=lambda rng: [_FIVE_ROWS, _scored_rows(rng, 9), _scored_rows(rng, 15)],
    hints=[
        "Start two lists with 0, and add to both for each threshold.",
        "The thresholds are `np.unique(scores)[::-1]`. For each, `flagged = scores >= threshold`.",
        "`flagged[y == 1].mean()` is the share of the positive rows that are flagged: the TPR.",
    ],
    mistakes={
        "The point (0, 0) is missing. It stands for a threshold above every score.": (
            lambda y, scores: tuple(rates[1:] for rates in right.roc_points(y, scores))
        ),
        "Your rates are shares of all the rows. Divide fp by the number of 0s in `y`, and tp by "
        "the number of 1s.": lambda y, scores: _shares_of(y, scores, (len(y), len(y))),
        "A row whose score equals the threshold is not flagged, so the curve never reaches "
        "(1, 1). Flag a score at or above it.": (
            lambda y, scores: tuple(np.append(0, r[:-1]) for r in right.roc_points(y, scores))
        ),
    },
    edge_cases={
        "some scores are tied, and so give one point together": _TIED_ROWS,
        "all the scores are equal": (np.array([0, 1, 0]), np.zeros(3)),
        "negative scores are tied, at the top and further down": (
            np.array([1, 0, 0, 1, 0]),
            np.array([-0.6, -0.2, -0.6, -0.9, -0.2]),
        ),
        "the lowest scores are tied, and so are others": (
            np.array([1, 0, 0, 1, 0, 0]),
            np.array([0.0, 1.0, 0.0, -1.0, 0.0, -1.0]),
        ),
        "three scores in the middle are tied": (
            np.array([1, 0, 0, 1, 0]),
            np.array([0.9, 0.8, 0.5, 0.8, 0.8]),
        ),
        "the scores are not between 0 and 1": (np.array([0, 1, 1]), np.array([-2.0, 3.5, -4.0])),
        "the scores are whole numbers, and the highest are in class 0": (
            np.array([1, 0, 0, 1, 0, 0]),
            np.array([0.0, 3.0, 1.0, -1.0, 2.0, -2.0]),
        ),
    },
    parts=("fpr", "tpr"),
)


def _curves(rng: Generator) -> Iterator[Arguments]:
    yield np.array([0, 0, 0.5, 1]), np.array([0, 0.5, 1, 1])
    for count in (3, 7):
        fpr, tpr = np.sort(rng.uniform(0.02, 0.98, (2, count)))
        yield np.r_[0, fpr, 1].round(2), np.r_[0, tpr**0.5, 1].round(2)


AREA_UNDER = Exercise(
    "area_under",
    cases=_curves,
    hints=[
        "n points make n - 1 trapezoids. Add up their areas.",
        "Trapezoid i has the width `fpr[i + 1] - fpr[i]`, and the heights `tpr[i]` and "
        "`tpr[i + 1]`.",
        "`np.diff(fpr)` gives all the widths, and `(tpr[:-1] + tpr[1:]) / 2` the mean heights.",
    ],
    mistakes={
        "Each strip has the height of its right end, which counts a tie as a win. Use the mean "
        "of both ends.": lambda fpr, tpr: np.diff(fpr) @ tpr[1:],
        "Each strip has the height of its left end, which counts a tie as a loss. Use the mean "
        "of both ends.": lambda fpr, tpr: np.diff(fpr) @ tpr[:-1],
        "That is the area above the curve. The widths come from `fpr`, and the heights from "
        "`tpr`.": lambda fpr, tpr: right.area_under(tpr, fpr),
    },
    edge_cases={
        "the curve goes straight up in places": (
            np.array([0, 0, 0.25, 0.25, 0.25, 1]),
            np.array([0, 0.2, 0.2, 0.6, 0.8, 1]),
        ),
        "there are only two points": (np.array([0.0, 1.0]), np.array([0.0, 1.0])),
        "the points go down as well as up, and two strips are alike": (
            np.array([0.125, 0.25, 0.375, 0.5, 0.875]),
            np.array([0.75, 0.25, 0.75, 0.5, 0.125]),
        ),
    },
)


def _costly_rows(rng: Generator) -> Iterator[Arguments]:
    yield *_FIVE_ROWS, 5, 1
    # These costs are coprime and large, so no two thresholds cost the same.
    for count, miss_cost, alarm_cost in [(12, 31, 13), (20, 17, 23), (25, 97, 19), (30, 41, 29)]:
        yield *_scored_rows(rng, count), miss_cost, alarm_cost
    y, scores = _scored_rows(rng, 8)
    yield y, (10 * scores - 10).round(1), 11, 13
    yield np.array([1, 0, 1, 0, 0, 1, 0]), np.array([0.9, 0.8, 0.7, 0.5, 0.4, 0.3, 0.1]), 7, 2
    yield np.array([1, 0, 1, 1, 0]), np.array([0.9, 0.8, 0.7, 0.5, 0.4]), 2, 7


def _least_cost(y: Ints, scores: Floats, miss_cost: float, alarm_cost: float) -> float:
    flagged = scores >= right.cheapest_threshold(y, scores, miss_cost, alarm_cost)
    return float(miss_cost * np.sum(~flagged[y == 1]) + alarm_cost * np.sum(flagged[y == 0]))


CHEAPEST_THRESHOLD = Exercise(
    "cheapest_threshold",
    cases=_costly_rows,
    hints=[
        "Work out the total cost of each candidate, and keep the cheapest.",
        "The candidates, lowest first, are `np.append(np.unique(scores), np.inf)`. A miss is a "
        "row with y = 1 that is not flagged. A false alarm is a flagged row with y = 0.",
        "Collect the costs in a list. `np.argmin` gives the position of the first least one.",
    ],
    mistakes={
        "The two costs are swapped. A miss is a row with y = 1 that is not flagged.": (
            lambda y, scores, miss, alarm: right.cheapest_threshold(y, scores, alarm, miss)
        ),
        "You weigh the two rates. The total cost needs the counts fn and fp, since the classes "
        "differ in size.": lambda y, scores, miss, alarm: right.cheapest_threshold(
            y, scores, miss / y.sum(), alarm / np.sum(y == 0)
        ),
        "That is the least cost. Return the threshold that gives it.": _least_cost,
    },
    edge_cases={
        "two thresholds are equally cheap, and the lowest should win": (*_FIVE_ROWS, 1, 1),
        "some scores are tied": (
            np.array([1, 0, 0, 0, 1, 1, 0]),
            np.array([0.6, 0.6, 0.6, 0.6, 0.9, 0.6, 0.1]),
            1,
            1,
        ),
        "it is cheapest to flag nothing": (np.array([1, 0, 0]), np.array([0.2, 0.8, 0.5]), 1, 3),
        "it is cheapest to flag everything": (np.array([1, 0, 1]), np.array([0.2, 0.5, 0.8]), 9, 1),
        "every row is in class 0": (np.array([0]), np.array([0.5]), 9, 1),
        "every row is in class 1": (np.array([1, 1]), np.array([-0.5, -2.0]), 7, 2),
        "every score is 0": (np.array([1, 0, 0]), np.zeros(3), 3, 2),
        "the rows in class 1 score 0": (np.array([1, 0, 1]), np.array([0.0, 1.0, 0.0]), 2, 3),
        "the last row is in class 1, and scores least": (
            np.array([0, 0, 1]),
            -np.arange(1.0, 4),
            5,
            2,
        ),
        "a negative threshold is as cheap as a positive one": (
            np.array([0, 1, 0, 1]),
            np.array([-12.0, -8.0, -4.0, 4.0]),
            1,
            1,
        ),
        "the scores rank the rows backwards": (
            np.array([0, 0, 1]),
            np.array([3.0, 2.0, 1.0]),
            2,
            2,
        ),
        "a miss costs as much as two false alarms": (
            np.array([0, 0, 1]),
            np.array([3.0, 2.0, 1.0]),
            2,
            1,
        ),
        "a score equals the least cost": (np.array([1, 0, 1]), np.array([0.5, 1.0, 3.0]), 1, 1),
        "the last row alone should be flagged": (np.array([0, 0, 1]), np.arange(-2.0, 1), 2, 1),
        "flagging everything costs the same as flagging nothing": (
            np.array([1, 0, 1, 0]),
            np.array([-4.0, 3.0, -4.0, 1.0]),
            1,
            1,
        ),
        "flagging nothing is only just cheapest": (np.array([1, 0]), np.array([2.0, 5.0]), 2, 3),
    },
)


def _grouped_rows(rng: Generator) -> Iterator[Arguments]:
    yield np.array([1, 1, 0, 1, 0, 0]), np.array([1, 0, 0, 1, 1, 1]), np.array(list("aaabbb"))
    for count, names in [(16, ["north", "east", "west"]), (30, ["3rd", "1st", "crew", "2nd"])]:
        groups = unbalanced_labels(rng, count, names)
        y, predicted = rng.integers(0, 2, (2, count))
        y[np.unique(groups, return_index=True)[1]] = 1
        yield y, predicted, groups


RECALL_BY_GROUP = Exercise(
    "recall_by_group",
    cases=_grouped_rows,
    hints=[
        "Loop over `np.unique(groups)`, and fill a dict.",
        "`(groups == g) & (y == 1)` is True for the rows that count in group g.",
        "If there are any such rows, the recall is the mean of `predicted` over them.",
    ],
    mistakes={
        "That is each group's accuracy. Recall looks only at the rows with y = 1.": (
            lambda y, p, groups: right.recall_by_group(np.ones_like(y), y == p, groups)
        ),
        "That is each group's share of rows predicted as 1. Count only its rows with y = 1.": (
            lambda y, p, groups: right.recall_by_group(np.ones_like(y), p, groups)
        ),
        "That is each group's precision. Divide by its rows with y = 1, not by those predicted "
        "as 1.": lambda y, p, groups: right.recall_by_group(p, y, groups),
    },
    edge_cases={
        "a group has no row with y = 1, and should be left out": (
            np.array([0, 1, 0, 1]),
            np.array([1, 1, 0, 0]),
            np.array(list("abab")),
        ),
        "a group's recall is 0": (np.array([1, 1]), np.array([0, 1]), np.array(list("ab"))),
        "there is one row": (np.array([1]), np.array([1]), np.array(["a"])),
        "only the last row has y = 1": (
            np.array([0, 0, 1]),
            np.zeros(3, int),
            np.array(list("aab")),
        ),
    },
)
