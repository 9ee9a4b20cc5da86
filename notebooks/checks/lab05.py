"""Lab 05's exercises: many distances at once, and the quality of a two-class answer."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.random import Generator

from labkit.arrays import Floats
from labkit.exercises.cases import numbers
from labkit.exercises.exercise import Arguments, Exercise, Function
from labkit.exercises.reference import right

FLATTEN_IMAGES = Exercise(
    "flatten_images",
    cases=lambda rng: [
        (rng.integers(100, size=(2, 3, 4)).astype(float),),
        *[(numbers(rng, *shape, low=-9),) for shape in [(5, 2, 3), (3, 6, 6)]],
    ],
    hints=[
        "The pixels stay as they are. Only the shape changes.",
        "`reshape` takes -1 to mean 'as many as it takes'.",
        "Ask for `len(images)` rows, and -1 columns.",
    ],
    mistakes={
        "Each row of pixels becomes a row of the table. A whole image should be one row.": (
            lambda images: images.reshape(-1, images.shape[2])
        ),
        "It asks for 784 pixels to an image, and these have fewer. Let -1 stand for the number.": (
            lambda images: images.reshape(len(images), 784)
        ),
    },
)


def _expanded(A: Floats, B: Floats) -> Floats:
    return (A**2).sum(axis=1)[:, None] - 2 * A @ B.T + (B**2).sum(axis=1)


SQUARED_DISTANCES = Exercise(
    "squared_distances",
    loop_free=True,
    cases=lambda rng: [
        (numbers(rng, n, d, low=low), numbers(rng, m, d, low=low))
        for n, m, d, low in [(2, 3, 4, 1), (6, 4, 3, -9), (5, 5, 7, -9)]
    ],
    hints=[
        "Convert both tables to floats. Then build the three terms, and print the shape of each.",
        "`A @ B.T` holds every a·b, with shape (n, m). `(A**2).sum(axis=1)` holds every |a|².",
        "|a|² belongs to the rows, so make it a column with `.reshape(-1, 1)`. |b|² belongs to the "
        "columns, and broadcasts as it is.",
    ],
    mistakes={
        "Those are the results of arithmetic in uint8, which overflows: it wraps round at 256. "
        "Convert both tables with `.astype(float)` first.": _expanded,
        "|a|² is missing. That keeps each row's order, but these are not yet distances.": (
            lambda A, B: _expanded(A, B) - (A**2).sum(axis=1)[:, None]
        ),
        "|a|² is a vector, so it lines up with the columns. Make it a column: `.reshape(-1, 1)`.": (
            lambda A, B: (A**2).sum(axis=1) - 2 * A @ B.T + (B**2).sum(axis=1)
        ),
    },
    edge_cases={
        "the pixels are uint8, whose arithmetic overflows unless you convert them first": (
            np.array([[10, 255, 0], [200, 3, 90]], np.uint8),
            np.array([[26, 0, 255], [90, 250, 17], [0, 40, 180]], np.uint8),
        )
    },
)


def _neighbour_labels(rng: Generator) -> Iterator[Arguments]:
    # The unanimous row tells a rule that is too strict from one that never says yes.
    yield np.array([[7, 1, 1, 7], [2, 7, 7, 4], [7, 2, 4, 7], [7, 7, 7, 2], [1, 4, 2, 7]]), 7, 3
    for n, width, digit, k in [(20, 5, 4, 5), (25, 12, 0, 7)]:
        yield rng.choice([digit, 1, 9], (n, width), p=[0.5, 0.3, 0.2]), digit, k


def _deciding(rule: Function) -> Function:
    """A vote that answers with `rule(votes for the digit, k)`."""
    return lambda labels, digit, k: rule((labels[:, :k] == digit).sum(axis=1), k)


_TIE_RULE = "It should go the way of the nearest neighbour, in column 0."

VOTE_FOR_DIGIT = Exercise(
    "vote_for_digit",
    cases=_neighbour_labels,
    hints=[
        "Keep the first k columns, and turn them into a mask: is this neighbour the digit?",
        "`is_digit.sum(axis=1)` counts the votes in each row. Compare that with `k / 2`.",
        "Where the votes equal `k / 2`, answer `is_digit[:, 0]`; elsewhere answer whether they are "
        "above it. `np.where` chooses between the two.",
    ],
    mistakes={
        "That says whether the digit wins the ten-class vote. Here the other nine digits vote "
        "together, so it needs more than half.": lambda labels, digit, k: [
            max(row[:k], key=list(row[:k]).count) == digit for row in labels
        ],
        f"Each tied vote that was tried said no. {_TIE_RULE}": _deciding(
            lambda votes, k: votes > k / 2
        ),
        f"Each tied vote that was tried said yes. {_TIE_RULE}": _deciding(
            lambda votes, k: votes >= k / 2
        ),
    },
    edge_cases={
        "the vote is tied: then the nearest neighbour, in column 0, decides": (
            # No two columns agree on all the ties, so each way to break them shows.
            np.array(
                [
                    [3, 5, 3, 8, 8],
                    [1, 3, 8, 3, 8],
                    [3, 3, 5, 8, 3],
                    [3, 5, 5, 5, 3],
                    [5, 3, 3, 3, 5],
                    [5, 3, 3, 8, 3],
                ]
            ),
            3,
            4,
        ),
        "k is 2": (np.array([*product([9, 0, 1], repeat=2)]), 0, 2),
        "k is 1": (np.array([[3, 5], [5, 3], [5, 5], [3, 3]]), 3, 1),
    },
)


def _counts(rng: Generator) -> list[Arguments]:
    """tp, fp, fn and tn, no two of them equal."""
    drawn = [tuple(map(int, rng.permutation(most)[:4] + 1)) for most in (6, 9)]
    return [(3, 1, 2, 5), (2, 4, 1, 6), *drawn]


def _answers(rng: Generator) -> Iterator[Arguments]:
    pairs = np.array([(True, True), (False, True), (True, False), (False, False)])
    for first, counts in enumerate(_counts(rng)):  # each kind of answer comes first once, and last
        shuffled = rng.permutation(np.repeat(pairs, np.subtract(counts, 1), axis=0))
        ends = np.roll(pairs, -first, axis=0)
        yield tuple(np.vstack([ends[:2], shuffled, ends[2:]]).T)


def _recounting(change: Function) -> Function:
    return lambda truth, predicted: change(*right.confusion_counts(truth, predicted))


CONFUSION_COUNTS = Exercise(
    "confusion_counts",
    cases=_answers,
    hints=[
        "Each count is the number of True values in a mask. Take them one at a time.",
        "`truth & predicted` is True for the true positives, and `np.sum` counts them.",
        "A false positive is predicted but not true: `~truth & predicted`.",
    ],
    mistakes={
        "False positives and false negatives are swapped. A false positive is a wrong yes: "
        "predicted, but not true.": _recounting(lambda tp, fp, fn, tn: (tp, fn, fp, tn)),
        "That is scikit-learn's order, with tn first. Return `tp, fp, fn, tn`.": (
            _recounting(lambda tp, fp, fn, tn: (tn, fp, fn, tp))
        ),
        "Your tn counts everything but the true positives. In a true negative, both are False.": (
            _recounting(lambda tp, fp, fn, tn: (tp, fp, fn, fp + fn + tn))
        ),
    },
    edge_cases={
        "nothing is true or predicted": (np.zeros(3, bool), np.zeros(3, bool)),
        "every answer is wrong": (np.arange(6) % 3 == 2, np.arange(6) % 3 < 2),
    },
    parts=("tp", "fp", "fn", "tn"),
)


def _but(**formulas: Function) -> Function:
    """The right indexes, but for these."""
    return lambda *counts: (
        right.quality_indexes(*counts) | {name: each(*counts) for name, each in formulas.items()}
    )


def _mapping(change: Function) -> Function:
    return lambda *counts: {n: change(v) for n, v in right.quality_indexes(*counts).items()}


def _either_f1(indexes: dict[str, float]) -> dict[str, float]:
    """With no true positives F1 is 0 from the counts, and NaN as a harmonic mean. Both will do."""
    if 0 in (indexes["sensitivity"], indexes["precision"]) and np.isnan(indexes["F1"]):
        return indexes | {"F1": 0}
    return indexes


QUALITY_INDEXES = Exercise(
    "quality_indexes",
    cases=_counts,
    hints=[
        "Each index is one division, from the table above. Put brackets round each denominator.",
        'A dict is written `{"accuracy": ..., "sensitivity": ...}`, with the keys as given.',
        "Inside your function, define `share(part, whole)` to return `part / whole if whole else "
        "np.nan`, and use it five times.",
    ],
    mistakes={
        "Sensitivity and precision are swapped. Sensitivity's denominator is tp + fn.": _but(
            sensitivity=lambda tp, fp, fn, tn: tp / (tp + fp),
            precision=lambda tp, fp, fn, tn: tp / (tp + fn),
        ),
        "Your F1 is the plain mean of precision and sensitivity. It is their harmonic mean.": (
            _but(F1=lambda tp, fp, fn, tn: (tp / (tp + fp) + tp / (tp + fn)) / 2)
        ),
        "You give NaN for 0 / 4, which is simply 0. Only a zero denominator gives NaN.": (
            _mapping(lambda value: value or np.nan)
        ),
        "You give 0 for 0 / 0, which reads as a bad score. There is no score: return `np.nan`.": (
            _mapping(np.nan_to_num)
        ),
    },
    edge_cases={
        "nothing was predicted, so that precision is 0 / 0": (0, 0, 4, 6),
        "there are no positives, so that sensitivity is 0 / 0": (0, 0, 0, 9),
        "there are no negatives, so that specificity is 0 / 0": (5, 0, 2, 0),
        "a denominator is 1": (1, 1, 0, 0),
    },
    view=_either_f1,
)
