"""Right solutions, written as unlike the notebook's as possible."""

import math
from collections import Counter


def distances(train, point):
    return [math.dist(row, point) for row in train]


def nearest_labels(train, targets, point, k):
    pairs = sorted(zip(train, targets), key=lambda pair: sum((pair[0] - point) ** 2))
    return [label for _, label in pairs[:k]]


def majority(labels):
    return Counter(labels).most_common(1)[0][0]


def accuracy(y, predicted):
    return 1 - sum(a != b for a, b in zip(y, predicted)) / len(y)


def knn(train, targets, test, k, test_targets=None):
    if k not in range(1, len(targets) + 1) or len(train[0]) != len(test[0]):
        raise ValueError
    answers = [majority(nearest_labels(train, targets, row, k)) for row in test]
    return [answers, None if test_targets is None else (test_targets != answers).mean()]
