import math
from collections import Counter
from fractions import Fraction

import numpy as np
from scipy.stats import norm


def class_priors(y):
    counts = Counter(y.tolist())
    return [counts[c] / len(y) for c in sorted(counts)]


def level_counts(x, y, levels):
    classes = sorted(set(y))
    table = np.zeros((len(classes), levels))
    for code, c in zip(x, y):
        table[classes.index(c), code - 1] += 1
    return table


def likelihoods(x, y, levels, a):
    rows = [np.bincount(x[y == c], minlength=levels + 1)[1:] + a for c in np.unique(y)]
    return [list(row / row.sum()) for row in rows]


def log_scores(priors, tables, row):
    scores = []
    for c, prior in enumerate(priors):
        factors = [prior] + [tables[j][c][row[j] - 1] for j in range(len(row))]
        scores.append(math.fsum(map(math.log, factors)) if all(factors) else -math.inf)
    return scores


def error_rate(y, predicted):
    return 1 - sum(a == b for a, b in zip(y, predicted)) / len(y)


def attribute_count(train, test):
    if len(train[0]) - len(test[0]) not in (0, 1) or (train <= 0).any() or (test <= 0).any():
        raise ValueError("bad tables")
    return len(train[0]) - 1


def unknown_cells(test, levels):
    columns, rows = np.nonzero((test[:, : len(levels)] > levels).T)
    return np.column_stack([rows, columns, test[rows, columns]])


def naive_bayes(train, test, levels, a):
    d, a = attribute_count(train, test), Fraction(a)

    def score(row, c):
        own = train[train[:, d] == c]
        matches = (own[:, :d] == row[:d]).sum(axis=0).tolist()
        return len(own) * math.prod((n + a) / (len(own) + a * v) for n, v in zip(matches, levels))

    kept = [i for i, row in enumerate(test) if all(row[:d] <= levels)]
    predicted = [min((-score(test[i], c), float(c)) for c in set(train[:, d]))[1] for i in kept]
    return [predicted, kept, error_rate(test[kept, d], predicted) if len(test[0]) > d else None]


def binarise(X, thresholds):
    return [[value > threshold for value, threshold in zip(row, thresholds)] for row in X]


def gaussian_log_density(x, mean, variance):
    return norm.logpdf(x, mean, np.sqrt(variance))
