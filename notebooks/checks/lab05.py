"""Lab 05's exercises: many distances at once, and the quality of a two-class answer."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from labkit.arrays import Bools, Floats, Ints
from labkit.exercises.cases import numbers
from labkit.exercises.exercise import Arguments, Exercise, Function
from labkit.exercises.reference import right
from labkit.models.knn import vote

FLATTEN_IMAGES = Exercise(
    "flatten_images",
    cases=lambda rng: [
        (rng.integers(100, size=shape).astype(float),)
        for shape in [(2, 3, 4), (5, 2, 3), (3, 28, 28)]
    ],
    hints=[
        "The pixels stay as they are. Only the shape changes.",
        "`reshape` takes -1 to mean 'as many as it takes'.",
        "Ask for `len(images)` rows, and -1 columns.",
    ],
    mistakes={
        "The images are not flattened. `reshape` returns a new array: do you return that one?": (
            lambda images: images
        ),
        "All the images run together in one vector. Keep a row for each.": np.ravel,
        "Each row of pixels becomes a row of the table. A whole image should be one row.": (
            lambda images: images.reshape(-1, images.shape[2])
        ),
        "The two sizes are swapped. The number of images comes first.": (
            lambda images: images.reshape(-1, len(images))
        ),
        "You read each image column by column. Read it row by row, as `reshape` does.": (
            lambda images: images.reshape(len(images), -1, order="F")
        ),
        "It works only for 784 pixels. Let -1 stand for the number of pixels.": (
            lambda images: images.reshape(-1, 784)
        ),
        "It insists on 784 pixels to an image. Let -1 stand for the number of pixels.": (
            lambda images: images.reshape(len(images), 784)
        ),
        "You divide the pixels by 255. Here only the shape should change.": (
            lambda images: right.flatten_images(images) / 255
        ),
    },
)


def _expanded(A: Floats, B: Floats, a: Any = 1, ab: Any = -2, b: Any = 1) -> Floats:
    """|a|², a·b and |b|², each times its factor."""
    return a * (A**2).sum(axis=1)[:, None] + ab * (A @ B.T) + b * (B**2).sum(axis=1)


def _gaps(A: Floats, B: Floats) -> Floats:
    return A[:, None] - B


_CONVERT = "Convert both tables with `.astype(float)` before any arithmetic."

SQUARED_DISTANCES = Exercise(
    "squared_distances",
    loop_free=True,
    cases=lambda rng: [
        (numbers(rng, n, d), numbers(rng, m, d)) for n, m, d in [(2, 3, 4), (6, 4, 3), (5, 5, 7)]
    ],
    hints=[
        "Convert both tables to floats. Then build the three terms, and print the shape of each.",
        "`A @ B.T` holds every a·b, with shape (n, m). `(A**2).sum(axis=1)` holds every |a|².",
        "|a|² belongs to the rows, so make it a column with `.reshape(-1, 1)`. |b|² belongs to the "
        "columns, and broadcasts as it is.",
    ],
    mistakes={
        f"Squares are taken in uint8, where they wrap round at 256. {_CONVERT}": (
            lambda A, B: (_gaps(A, B) ** 2).sum(axis=2)
        ),
        f"You subtract in uint8, where 10 - 26 is 240. {_CONVERT}": (
            lambda A, B: (_gaps(A, B).astype(float) ** 2).sum(axis=2)
        ),
        f"The squares and products are taken in uint8, where they wrap round at 256. {_CONVERT}": (
            lambda A, B: (A**2).sum(axis=1)[:, None] - 2 * A @ B.T + (B**2).sum(axis=1)
        ),
        f"Only `A` is converted, so the squares of `B` wrap round in uint8. {_CONVERT}": (
            lambda A, B: _expanded(A.astype(float), B)
        ),
        f"You convert to whole numbers, which cuts the fractions off floats. {_CONVERT}": (
            lambda A, B: _expanded(A.astype(int), B.astype(int))
        ),
        "Those are the distances. Leave the root out: the squares are in the same order.": (
            lambda A, B: right.squared_distances(A, B) ** 0.5
        ),
        "The middle term is added. It is minus 2 a·b.": lambda A, B: _expanded(A, B, ab=2),
        "The middle term has lost its 2.": lambda A, B: _expanded(A, B, ab=-1),
        "|b|² is subtracted. Both squared lengths are added.": lambda A, B: _expanded(A, B, b=-1),
        "|a|² is missing. That keeps each row's order, but these are not yet distances.": (
            lambda A, B: _expanded(A, B, a=0)
        ),
        "|a|² is a vector, so it lines up with the columns. Make it a column: `.reshape(-1, 1)`.": (
            lambda A, B: (A**2).sum(axis=1) - 2 * A @ B.T + (B**2).sum(axis=1)
        ),
        "The squares are summed over whole tables. Each row has its own length: `axis=1`.": (
            lambda A, B: (A**2).sum() - 2 * A @ B.T + (B**2).sum()
        ),
        "You add each row up before squaring. |a|² squares first, and then adds.": (
            lambda A, B: A.sum(axis=1)[:, None] ** 2 - 2 * A @ B.T + B.sum(axis=1) ** 2
        ),
        "The lengths |a| and |b| are not squared.": lambda A, B: (
            np.linalg.norm(A, axis=1)[:, None] - 2 * A @ B.T + np.linalg.norm(B, axis=1)
        ),
        "You pair each row of `A` with one row of `B`. Every row should meet every row.": (
            lambda A, B: ((A - B) ** 2).sum(axis=1)
        ),
    },
    edge_cases={
        "the pixels are uint8, whose arithmetic wraps round unless you convert them first": (
            np.array([[10, 255, 0], [200, 3, 90]], np.uint8),
            np.array([[26, 0, 255], [90, 250, 17], [0, 40, 180]], np.uint8),
        )
    },
)


def _neighbour_labels(rng: Generator) -> Iterator[Arguments]:
    # The unanimous row tells a rule that is too strict from one that never says yes.
    yield np.array([[7, 1, 1, 7], [2, 7, 7, 4], [7, 2, 4, 7], [7, 7, 7, 2], [1, 4, 2, 7]]), 7, 3
    for n, width, digit, k in [(30, 9, 4, 5), (40, 12, 0, 7)]:
        yield rng.choice([digit, 1, 9], (n, width), p=[0.5, 0.3, 0.2]), digit, k


def _deciding(rule: Function) -> Function:
    """A vote that answers with `rule(votes for the digit, k, whether each neighbour is it)`."""

    def wrong(neighbour_labels: Ints, digit: int, k: int) -> Any:
        is_digit = neighbour_labels[:, :k] == digit
        return rule(is_digit.sum(axis=1), k, is_digit)

    return wrong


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
        "You hold the ten-class vote, and ask whether the digit won. Here the other nine digits "
        "vote together, so the digit needs more than half.": (
            lambda labels, digit, k: vote(labels[:, :k]) == digit
        ),
        "All the columns vote. Only the first k should.": (
            lambda labels, digit, k: right.vote_for_digit(labels, digit, labels.shape[1])
        ),
        "You count the digit in all the columns, and compare that with k / 2. Count it in the "
        "first k.": lambda labels, digit, k: (labels == digit).sum(axis=1) > k / 2,
        "The last k columns vote. The nearest neighbours are the first k.": (
            lambda labels, digit, k: right.vote_for_digit(labels[:, -k:], digit, k)
        ),
        "`[:k]` keeps the first k rows. The neighbours are columns: `[:, :k]`.": (
            lambda labels, digit, k: (labels[:k] == digit).sum(axis=1) > k / 2
        ),
        "You count down the columns. Each image's votes are in a row: `axis=1`.": (
            _deciding(lambda votes, k, is_digit: is_digit.sum(axis=0) > k / 2)
        ),
        "Those are the numbers of votes. Return whether they win.": (
            _deciding(lambda votes, k, is_digit: votes)
        ),
        "One vote is enough for your digit. It needs more than half of the k.": (
            _deciding(lambda votes, k, is_digit: votes > 0)
        ),
        "Your digit needs every vote. More than half of the k is enough.": (
            _deciding(lambda votes, k, is_digit: votes == k)
        ),
        "The nearest neighbour can say yes against a majority. It should decide only ties.": (
            _deciding(lambda votes, k, is_digit: (votes > k / 2) | is_digit[:, 0])
        ),
        "The nearest neighbour can say no against a majority. It should decide only ties.": (
            _deciding(lambda votes, k, is_digit: (votes > k / 2) & is_digit[:, 0])
        ),
        "Only the nearest neighbour has a say. All k should vote.": (
            _deciding(lambda votes, k, is_digit: is_digit[:, 0])
        ),
        "`k // 2` rounds down, so for an odd k you accept less than half. Use `k / 2`.": (
            _deciding(lambda votes, k, is_digit: votes >= k // 2)
        ),
        "`k // 2` rounds down, so you see ties when k is odd, where there are none. Use `k / 2`.": (
            _deciding(lambda votes, k, is_digit: votes + is_digit[:, 0] > k // 2)
        ),
        f"A tied vote always says no. {_TIE_RULE}": _deciding(lambda votes, k, _: votes > k / 2),
        f"A tied vote always says yes. {_TIE_RULE}": _deciding(lambda votes, k, _: votes >= k / 2),
        f"A tied vote goes the way of the farthest voter. {_TIE_RULE}": (
            _deciding(lambda votes, k, is_digit: 2 * votes + is_digit[:, -1] > k)
        ),
    },
    edge_cases={
        "the vote is tied: then the nearest neighbour, in column 0, decides": (
            # No two columns agree on all three ties, so each way to break them shows.
            np.array(
                [
                    [3, 5, 3, 8, 8],
                    [5, 3, 8, 3, 8],
                    [3, 3, 5, 8, 3],
                    [3, 5, 5, 5, 3],
                    [5, 3, 3, 3, 5],
                ]
            ),
            3,
            4,
        ),
        "k is 1": (np.array([[3, 5], [5, 3], [5, 5]]), 3, 1),
    },
)

_COUNTS = [(3, 1, 2, 5), (7, 4, 2, 12), (5, 3, 9, 20)]  # tp, fp, fn, tn


def _answers(rng: Generator) -> Iterator[Arguments]:
    pairs = [(True, True), (False, True), (True, False), (False, False)]
    for counts in _COUNTS:
        yield tuple(rng.permutation(np.repeat(pairs, counts, axis=0)).T)


def _recounting(change: Function) -> Function:
    return lambda truth, predicted: change(*right.confusion_counts(truth, predicted))


def _masks(truth: Bools, predicted: Bools) -> tuple[Bools, ...]:
    return truth & predicted, ~truth & predicted, truth & ~predicted, ~truth & ~predicted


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
        "False negatives and true negatives are swapped. A true negative is a right no: False in "
        "both vectors.": _recounting(lambda tp, fp, fn, tn: (tp, fp, tn, fn)),
        "That is scikit-learn's order, with tn first. Return `tp, fp, fn, tn`.": (
            _recounting(lambda tp, fp, fn, tn: (tn, fp, fn, tp))
        ),
        "You score only the digit's own images, so fp and tn are 0. The others count too.": (
            _recounting(lambda tp, fp, fn, tn: (tp, 0, fn, 0))
        ),
        "Your tp counts every right answer. A right no is a true negative.": (
            _recounting(lambda tp, fp, fn, tn: (tp + tn, fp, fn, tn))
        ),
        "Your tn counts everything but the true positives, as `~(truth & predicted)` does. Both "
        "must be False.": _recounting(lambda tp, fp, fn, tn: (tp, fp, fn, fp + fn + tn)),
        "Your counts are of rows where either condition holds. Both must: use `&`.": _recounting(
            lambda *counts: tuple(sum(counts) - opposite for opposite in counts[::-1])
        ),
        "Those are shares of the rows. Return the counts.": (
            _recounting(lambda *counts: tuple(np.divide(counts, sum(counts))))
        ),
        "Nothing is ever counted. Do you test with `is True`? That never holds for an entry of an "
        "array: use `==`.": lambda truth, predicted: (0, 0, 0, 0),
        "Those are the four masks. Count the True values in each with `np.sum`.": _masks,
        "`len` counts every entry of a mask, True or False. `np.sum` counts the True ones.": (
            lambda truth, predicted: (len(truth),) * 4
        ),
    },
    edge_cases={
        "nothing is true or predicted": (np.zeros(3, bool), np.zeros(3, bool)),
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
    cases=lambda rng: _COUNTS,
    hints=[
        "Each index is one division, from the table above. Mind the brackets below the line.",
        'A dict is written `{"accuracy": ..., "sensitivity": ...}`, with the keys as given.',
        "Inside your function, define `share(part, whole)` to return `part / whole if whole else "
        "np.nan`, and use it five times.",
    ],
    mistakes={
        "Your sensitivity is the precision. Sensitivity divides by the digit's images, tp + fn.": (
            _but(sensitivity=lambda tp, fp, fn, tn: tp / (tp + fp))
        ),
        "Your precision is the sensitivity. Precision divides by the yes answers, tp + fp.": (
            _but(precision=lambda tp, fp, fn, tn: tp / (tp + fn))
        ),
        "Sensitivity and precision are swapped. Sensitivity divides by tp + fn.": _but(
            sensitivity=lambda tp, fp, fn, tn: tp / (tp + fp),
            precision=lambda tp, fp, fn, tn: tp / (tp + fn),
        ),
        "Sensitivity and specificity are swapped. Sensitivity is about the positives.": _but(
            sensitivity=lambda tp, fp, fn, tn: tn / (tn + fp),
            specificity=lambda tp, fp, fn, tn: tp / (tp + fn),
        ),
        "fp and fn are in each other's place throughout.": (
            lambda tp, fp, fn, tn: right.quality_indexes(tp, fn, fp, tn)
        ),
        "Your specificity divides by tn + fn. The other digits' images are tn + fp.": (
            _but(specificity=lambda tp, fp, fn, tn: tn / (tn + fn))
        ),
        "Your specificity is the share of false alarms. It has tn above the line.": (
            _but(specificity=lambda tp, fp, fn, tn: fp / (tn + fp))
        ),
        "Your accuracy leaves out the true negatives, which are right answers too.": (
            _but(accuracy=lambda tp, fp, fn, tn: tp / (tp + fp + fn + tn))
        ),
        "Your accuracy divides only tn. Put brackets round tp + tn.": (
            _but(accuracy=lambda tp, fp, fn, tn: tp + tn / (tp + fp + fn + tn))
        ),
        "Your sensitivity divides by tp alone. Put brackets round tp + fn.": (
            _but(sensitivity=lambda tp, fp, fn, tn: tp / tp + fn)
        ),
        "You divide by the first count alone, and add the rest. Put brackets round each sum.": _but(
            accuracy=lambda tp, fp, fn, tn: tp + tn / tp + fp + fn + tn,
            sensitivity=lambda tp, fp, fn, tn: tp / tp + fn,
            specificity=lambda tp, fp, fn, tn: tn / tn + fp,
            precision=lambda tp, fp, fn, tn: tp / tp + fp,
            F1=lambda tp, fp, fn, tn: 2 * tp / 2 * tp + fp + fn,
        ),
        "Your F1 is the plain mean of precision and sensitivity. It is their harmonic mean.": (
            _but(F1=lambda tp, fp, fn, tn: (tp / (tp + fp) + tp / (tp + fn)) / 2)
        ),
        "Your F1 has lost the 2 above the line.": (
            _but(F1=lambda tp, fp, fn, tn: tp / (2 * tp + fp + fn))
        ),
        "Your F1 has lost the 2 below the line.": (
            _but(F1=lambda tp, fp, fn, tn: 2 * tp / (tp + fp + fn))
        ),
        "You give NaN for 0 / 4, which is simply 0. Test the number below the line.": (
            _mapping(lambda value: value or np.nan)
        ),
        "Those are percentages. Return shares from 0 to 1.": _mapping(lambda value: 100 * value),
        "You give 0 for 0 / 0, which reads as a bad score. There is no score: return `np.nan`.": (
            _mapping(np.nan_to_num)
        ),
        "You give None for 0 / 0. Return `np.nan`, which can stand in a table of numbers.": (
            _mapping(lambda value: None if np.isnan(value) else value)
        ),
    },
    edge_cases={
        "nothing was predicted, so that precision is 0 / 0": (0, 0, 4, 6),
        "there are no positives, so that sensitivity is 0 / 0": (0, 0, 0, 9),
        "there are no negatives, so that specificity is 0 / 0": (5, 0, 2, 0),
    },
    view=_either_f1,
)
