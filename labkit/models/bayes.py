"""Bayes' rule: from the score of each class to its probability, and to a prediction."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin

from labkit.arrays import Floats, Ints, Labels

# Counts give exact ties, which the rounding of their logs must not be left to decide.
TIE = 1e-11


class BayesClassifier(ClassifierMixin, BaseEstimator, ABC):
    """The most probable class wins, and a tie goes to the first in sorted order."""

    classes_: Labels

    @abstractmethod
    def _log_likelihoods(self, X: ArrayLike) -> Floats:
        """log P(row | class), rows x classes. A term that all classes share may be left out."""

    def _learn_priors(self, class_of_row: Ints) -> None:
        self.class_count_ = np.bincount(class_of_row)
        self.class_prior_ = self.class_count_ / len(class_of_row)
        self.class_log_prior_ = np.log(self.class_prior_)

    def predict_joint_log_proba(self, X: ArrayLike) -> Floats:
        """log(likelihood x prior), rows x classes, less any factor that the model sets aside."""
        return self._log_likelihoods(X) + self.class_log_prior_

    def _log_scores(self, X: ArrayLike) -> Floats:
        """The same, measured from that of the row's best class."""
        scores = self.predict_joint_log_proba(X)
        scores -= scores.max(axis=1, keepdims=True)
        scores[scores > -TIE] = 0
        return scores

    def predict(self, X: ArrayLike) -> Labels:
        best = self._log_scores(X).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: ArrayLike) -> Floats:
        return softmax(self._log_scores(X), axis=1)

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        return log_softmax(self._log_scores(X), axis=1)
