"""Right solutions, written as unlike the notebook's as possible."""

from collections import Counter

import numpy as np


def flatten_images(images):
    return [[pixel for row in image for pixel in row] for image in images]


def squared_distances(A, B):
    return [[sum((float(x) - float(y)) ** 2 for x, y in zip(a, b)) for b in B] for a in A]


def vote_for_digit(neighbour_labels, digit, k):
    return [int(Counter(row[:k] == digit).most_common(1)[0][0]) for row in neighbour_labels]


def confusion_counts(truth, predicted):
    return np.bincount(2 * predicted + truth, minlength=4)[::-1]


def quality_indexes(tp, fp, fn, tn):
    sensitivity, precision, specificity = np.divide([tp, tp, tn], [tp + fn, tp + fp, tn + fp])
    return {
        "F1": 2 * precision * sensitivity / (precision + sensitivity),
        "precision": precision,
        "specificity": specificity,
        "sensitivity": sensitivity,
        "accuracy": 1 - (fp + fn) / (tp + fp + fn + tn),
    }
