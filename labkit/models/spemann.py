"""The Spemann organizer classifier, or K-factor gradient classifier.

The voting rule comes from a student project at the Rochester Institute of Technology
(github.com/dstar4138/so_classifier). The other two rules mend its failure on many classes.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import pdist
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import unique_labels
from sklearn.utils.validation import validate_data

from labkit.arrays import Floats, Ints, Labels
from labkit.models.kernel_density import KernelDensity, bandwidths, highest
from labkit.models.knn import count_votes
from labkit.models.organizers import Organizer, split_into_groups
from labkit.models.outliers import without_outliers
from labkit.models.validation import (
    labelled_rows,
    query_rows,
    require_choice,
    require_count,
    require_positive,
)

RULES = ("vote", "evidence", "aligned")
FLOOR = 1e-3  # the least bandwidth, mean and standard deviation, as a share of the factor's scale
FAR = 1e6  # in ranges: a value further out is brought in to here, so that its square is finite
ABSTAINS = -1


def dispersion_weights(rows: Floats, scales: Floats) -> Floats:
    """Each factor's mean / variance over the rows of one class, which are not negative."""
    shares = rows / scales
    variance = shares.var(axis=0, ddof=1) if len(rows) > 1 else 0
    return np.maximum(shares.mean(axis=0), FLOOR) / np.maximum(variance, FLOOR**2) / scales


def factor_rank(modes: Floats, factor_range: float) -> float:
    """The mean distance between two classes' modes, as a share of the factor's range."""
    return pdist(modes[:, None], "cityblock").mean() / factor_range if len(modes) > 1 else 0


def decide(votes: Ints, ranks: Floats) -> Ints:
    """For each row of votes, its one most-voted class, or else the highest-ranked factor's."""
    tallies = count_votes(votes, int(votes.max()) + 1)
    tied = (tallies == tallies.max(axis=1, keepdims=True)).sum(axis=1) > 1
    return np.where(tied, votes[:, ranks.argmax()], tallies.argmax(axis=1))


class SpemannClassifier(ClassifierMixin, BaseEstimator):
    """Each factor has one gradient, a kernel density, per class; `rule` says how they are read.

    - "vote": each factor votes for the class with the highest density × weight.
    - "evidence": add up the log densities and the log prior. This is kernel naive Bayes.
    - "aligned": the same, along each class's own principal axes.

    The last two split each class into `n_organizers` clusters with gradients of their own, and
    take a gradient's σ to be at least `min_spread` standard deviations of a factor within a class.

    `densities_[factor][class]`, `weights_` (factors × classes) and `ranks_` are the vote's parts.
    `organizers_[class]` lists those of the other rules, which see `(X - lowest_) / units_`.
    """

    def __init__(self, rule: str = "vote", n_organizers: int = 1, min_spread: float = 0.5) -> None:
        self.rule = rule
        self.n_organizers = n_organizers
        self.min_spread = min_spread

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        return self._learn(*labelled_rows(self, X, y))

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Add a batch. A kernel density is its samples, so we keep them all and fit afresh.

        `classes` is accepted as in scikit-learn, but not needed: a class may turn up in any batch.
        """
        if not hasattr(self, "classes_"):
            return self.fit(X, y)
        rows, labels = validate_data(self, X, y, dtype=np.float64, reset=False)
        known = unique_labels(self.classes_, labels)
        every_label = np.concatenate([self.classes_.repeat(self.class_count_), labels])
        every_row = np.vstack([*self._class_rows, rows])
        return self._learn(every_row, known, np.searchsorted(known, every_label))

    def _learn(self, rows: Floats, classes: Labels, class_of_row: Ints) -> Self:
        require_choice("rule", self.rule, RULES)
        require_count("n_organizers", self.n_organizers)
        require_positive("min_spread", self.min_spread, or_zero=True)
        if self.rule == "vote" and self.n_organizers > 1:
            raise ValueError("Several organizers need rule='evidence' or rule='aligned'.")
        self.classes_, self.class_count_ = classes, np.bincount(class_of_row)
        order = np.lexsort([*rows.T, class_of_row])  # so that the order of arrival cannot matter
        self._class_rows = np.split(rows[order], self.class_count_.cumsum()[:-1])
        # Outliers stay in the densities, where they do no harm, but set no weight or scale.
        usual = [without_outliers(rows) for rows in self._class_rows]
        pooled = np.vstack(usual)
        self.lowest_, self._varies = pooled.min(axis=0), np.ptp(pooled, axis=0) > 0
        self._ranges = np.where(self._varies, np.ptp(pooled, axis=0), 1)
        # The scale is the widest class's range, so that a distant class does not blur the others.
        widest = np.max([np.ptp(rows, axis=0) for rows in usual], axis=0)
        scales = np.where(widest > 1e-12 * self._ranges, widest, self._ranges)
        self._learn_vote(usual, scales)
        self.organizers_: list[list[Organizer]] = []
        if self.rule != "vote":
            self._learn_organizers(usual, scales)
        return self

    def _learn_vote(self, usual: list[Floats], scales: Floats) -> None:
        widths = [np.maximum(bandwidths(rows), FLOOR * scales) for rows in usual]
        by_class = [map(KernelDensity, rows.T, h) for rows, h in zip(self._class_rows, widths)]
        self.densities_ = [list(gradients) for gradients in zip(*by_class)]
        shift = np.minimum(self.lowest_, 0)  # mean / variance makes sense only above zero
        weights = [dispersion_weights(rows - shift, scales) for rows in usual]
        self.weights_ = np.transpose(weights) * self._varies[:, None]
        self.modes_ = np.array([[each.mode() for each in factor] for factor in self.densities_])
        self.ranks_ = np.array(list(map(factor_rank, self.modes_, self._ranges))) * self._varies

    def _learn_organizers(self, usual: list[Floats], scales: Floats) -> None:
        # Turning mixes the factors, so they need a common unit: their spread within a class.
        variances = [((rows - self.lowest_) / scales).var(axis=0) for rows in usual]
        variance = np.average(variances, 0, self.class_count_)
        self.units_ = np.maximum(np.sqrt(variance), FLOOR) * scales
        self.organizers_ = [
            [
                Organizer(group, self.rule == "aligned", max(self.min_spread, FLOOR))
                for group in split_into_groups(self._standardised(rows), self.n_organizers)
            ]
            for rows in self._class_rows
        ]

    def _standardised(self, rows: Floats) -> Floats:
        return ((rows - self.lowest_) / self.units_)[:, self._varies]

    def _query_rows(self, X: ArrayLike) -> Floats:
        rows = query_rows(self, X)
        return rows.clip(self.lowest_ - FAR * self._ranges, self.lowest_ + FAR * self._ranges)

    def votes(self, X: ArrayLike) -> Ints:
        """Rows × factors: the index in `classes_` that each votes for, or -1 if it is constant."""
        rows = self._query_rows(X)
        votes = np.full(rows.shape, ABSTAINS)
        for factor in np.flatnonzero(self._varies):
            gradients, weights = self.densities_[factor], self.weights_[factor]
            votes[:, factor] = highest(gradients, weights, rows[:, factor])
        return votes

    def _evidence(self, X: ArrayLike) -> Floats:
        """Rows × classes: the log of each class's density times its number of training rows."""
        rows = np.asfortranarray(self._standardised(self._query_rows(X)))  # read by column
        evidence = np.full((len(self.classes_), len(rows)), -np.inf)
        for total, organizers in zip(evidence, self.organizers_):
            for organizer in organizers:
                np.logaddexp(total, np.log(organizer.size) + organizer.log_density(rows), out=total)
        return evidence.T

    def predict(self, X: ArrayLike) -> Labels:
        if self.rule != "vote":
            winners = self._evidence(X).argmax(axis=1)
        elif (votes := self.votes(X)[:, self._varies]).size:
            winners = decide(votes, self.ranks_[self._varies])
        else:  # every factor abstains
            winners = np.full(len(votes), self.class_count_.argmax())
        return self.classes_[winners]

    @available_if(lambda self: self.rule != "vote")
    def predict_proba(self, X: ArrayLike) -> Floats:
        return softmax(self._evidence(X), axis=1)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = self.rule == "vote"
        return tags
