"""Naive Bayes for categorical features: count each level of each feature in each class.

Feature j has `sizes[j]` codes, from 0. Each code has its own *slot*: the first feature's come
first, then the second's, and so on. So one long row holds a number for every level.
"""

import warnings
from collections.abc import Collection, Sequence
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags

from labkit.arrays import Bools, Floats, Ints, Labels
from labkit.models.bayes import BayesClassifier
from labkit.models.codebook import Codebook, keeping_types
from labkit.models.shortcuts.flags import add_up_flags, count_flags
from labkit.models.validation import labelled_rows, query_rows, require_positive

Declaration = int | Collection[Any] | None
SMALL = 10_000  # a table of fewer values than this needs no shortcut


def tally(codes: Ints, sizes: Ints) -> Ints:
    """How many rows have each level of each feature."""
    if codes.size >= SMALL and codes.max() <= 1:
        return count_flags(codes, first_slots(sizes), sizes.sum())
    return np.concatenate([np.bincount(x, minlength=size) for x, size in zip(codes.T, sizes)])


def add_up(logs: Floats, codes: Ints, sizes: Ints) -> Floats:
    """Rows x classes: the sum over the features of `logs` (classes x slots) at the row's levels."""
    by_slot, starts = np.ascontiguousarray(logs.T), first_slots(sizes)
    if codes.size >= SMALL and codes.max() <= 1:
        return add_up_flags(by_slot, codes, starts)
    return np.asarray(sum(by_slot[start:].take(x, axis=0) for start, x in zip(starts, codes.T)))


def first_slots(sizes: Ints) -> Ints:
    return np.cumsum(sizes) - sizes


class UnknownLevelWarning(UserWarning):
    """A value was neither seen in training nor declared."""


class CategoricalNB(BayesClassifier):
    """Naive Bayes with P(level | class) = (count + alpha) / (rows of the class + alpha x levels).

    `levels` has an entry per feature: a list of its levels, their number, or None for those
    seen in training. A single number stands for every feature. Where training shows fewer
    levels than that number, any new value is taken to be one of the rest.

    A level that was neither seen nor declared says nothing about the class. The row is judged by
    its other features, with an `UnknownLevelWarning`.

    With `alpha=0` every class can score zero. The answer is then the one that an ever smaller
    alpha tends to: the classes with the fewest zero counts share all the probability.
    """

    def __init__(
        self, alpha: float = 1.0, levels: int | Sequence[Declaration] | None = None
    ) -> None:
        self.alpha = alpha
        self.levels = levels

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        require_positive("alpha", self.alpha, or_zero=True)
        table, self.classes_, class_of_row = labelled_rows(self, keeping_types(X), y, dtype=None)
        self._learn_priors(class_of_row)
        numbers, listed = _declarations(self.levels, table.shape[1])
        self._book = Codebook(table, listed)
        codes, sizes = self._book.encode(table), self._book.sizes
        classes = range(len(self.classes_))
        self._counts = np.array(
            [tally(codes.compress(class_of_row == c, 0), sizes) for c in classes]
        )
        self._learn_levels(table, numbers, listed)

        numerator = self._counts + float(self.alpha)
        n_levels = np.repeat(self.n_categories_, sizes)
        denominator = self.class_count_[:, None] + self.alpha * n_levels
        # Zeros are kept apart, and their logs out of the sums. An unknown level is a factor of 1.
        self._is_zero = (numerator == 0) & self._known
        factors = np.where(numerator == 0, 1, numerator) / denominator
        self._log_factors = np.log(factors) * self._known
        return self

    def _log_likelihoods(self, X: ArrayLike) -> Floats:
        table = query_rows(self, keeping_types(X), dtype=None)
        codes, sizes = self._book.encode(table), self._book.sizes
        self._warn_of_unknown_levels(table, codes)
        sums = add_up(self._log_factors, codes, sizes)
        if self._is_zero.any():
            zeros = add_up(self._is_zero.astype(float), codes, sizes)
            sums[zeros > zeros.min(axis=1, keepdims=True)] = -np.inf
        return sums

    def _learn_levels(self, table: Labels, numbers: Ints, listed: dict[int, list[Any]]) -> None:
        """Find the slots that are named levels, and those that are levels at all."""
        sizes, starts = self._book.sizes, first_slots(self._book.sizes)
        self._named = self._counts.sum(axis=0) > 0
        for j, values in listed.items():
            if self._named[starts[j] + len(values)]:
                stray = next(value for value in table[:, j].tolist() if value not in values)
                raise ValueError(f"{self._name(j)} holds {stray!r}, which `levels` does not list.")
            self._named[starts[j] : starts[j] + len(values)] = True
        found = np.add.reduceat(self._named, starts)
        self.n_categories_ = np.where(numbers > 0, numbers, found)
        for j in np.flatnonzero(found > self.n_categories_).tolist():
            raise ValueError(f"{self._name(j)} has {found[j]} levels, not {numbers[j]}.")
        self._known: Bools = self._named | np.repeat(found < self.n_categories_, sizes)

    def _warn_of_unknown_levels(self, table: Labels, codes: Ints) -> None:
        sizes = self._book.sizes
        if count := tally(codes, sizes)[~self._known].sum():
            unknown = ~self._known[np.add(codes, first_slots(sizes), dtype=int)]
            row, j = np.unravel_index(unknown.argmax(), unknown.shape)
            message = (
                f"{self._name(int(j))} has the unknown level {table.item(row, j)!r} in row {row}. "
                f"Such cells ({count} in all) are ignored; `levels` can declare them."
            )
            warnings.warn(message, UnknownLevelWarning, stacklevel=5)

    def _name(self, j: int) -> str:
        names = getattr(self, "feature_names_in_", range(self.n_features_in_))
        return f"Feature {names[j]!r}"

    def _by_feature(self, slots: np.ndarray) -> list[np.ndarray]:
        cuts = first_slots(self._book.sizes)[1:]
        pieces = zip(np.split(slots, cuts, axis=-1), np.split(self._named, cuts))
        return [piece[..., named] for piece, named in pieces]

    @property
    def categories_(self) -> list[Labels]:
        """Each feature's levels: as listed, or else those seen, in sorted order."""
        slots = [value for values in self._book.values for value in (*values, None)]
        return self._by_feature(np.array(slots, dtype=object))

    @property
    def category_count_(self) -> list[Ints]:
        """A table per feature, classes x `categories_`, of training rows."""
        return self._by_feature(self._counts)

    @property
    def feature_log_prob_(self) -> list[Floats]:
        """A table per feature, classes x `categories_`, of log P(level | class)."""
        return self._by_feature(np.where(self._is_zero, -np.inf, self._log_factors))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = True
        return tags


def _declarations(levels: Any, width: int) -> tuple[Ints, dict[int, list[Any]]]:
    """The number of levels declared for each feature (or 0), and the lists, by feature."""
    entries = [levels] * width if levels is None or isinstance(levels, Integral) else levels
    if not isinstance(entries, list | tuple | np.ndarray) or len(entries) != width:
        raise ValueError(f"levels must list an entry for each of {width} features: {levels!r}")
    numbers, listed = np.zeros(width, int), {}
    for j, entry in enumerate(entries):
        if isinstance(entry, Integral) and int(entry) > 0:
            numbers[j] = entry
        elif isinstance(entry, Collection) and not isinstance(entry, str) and len(entry):
            listed[j] = list(dict.fromkeys(entry))
        elif entry is not None:
            raise ValueError(f"levels holds {entry!r}: give a count from 1, a list or None.")
    return numbers, listed
