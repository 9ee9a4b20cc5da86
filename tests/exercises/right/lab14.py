"""Right solutions, written as unlike the notebook's as possible."""

from collections import Counter
from itertools import pairwise
from math import log2

import numpy as np


def entropy(labels):
    total = 0
    for count in Counter(labels).values():
        total -= count / len(labels) * log2(count / len(labels))
    return total


def gini_impurity(labels):
    return sum(a != b for a in labels for b in labels) / len(labels) ** 2


def information_gain(answers, labels):
    return entropy(answers) + entropy(labels) - entropy(list(zip(answers, labels)))


def best_split(X, y):
    best_feature, best_threshold, best_gain = None, None, 0.0
    for j in range(len(X[0])):
        for low, high in pairwise(sorted({row[j] for row in X})):
            gain = information_gain([row[j] < high for row in X], y)
            if gain - best_gain > 1e-9:
                best_feature, best_threshold, best_gain = j, low + (high - low) / 2, gain
    return [best_feature, best_threshold, best_gain]


def commonest(labels):
    return max(sorted(labels), key=list(labels).count)


def grow_tree(X, y, depth):
    if depth == 0 or len(set(y)) == 1:
        return commonest(y)
    node = dict(zip(["feature", "threshold"], best_split(X, y)))
    if node["feature"] is None:
        return commonest(y)
    sides = {"right": [], "left": []}
    for i, row in enumerate(X):
        sides["right" if row[node["feature"]] > node["threshold"] else "left"].append(i)
    for side, rows in sides.items():
        node[side] = grow_tree(X[rows], y[rows], depth - 1)
    return node


def tree_predict(tree, X):
    def descend(node, row):
        if type(node) is not dict:
            return node
        return descend(node["right" if row[node["feature"]] > node["threshold"] else "left"], row)

    return [descend(tree, row) for row in X]


def bootstrap_rows(n, seed):
    drawn = list(np.random.default_rng(seed).choice(n, n))
    return drawn, [i not in drawn for i in range(n)]


def ensemble_vote(predictions):
    return [commonest(votes) for votes in zip(*predictions)]


def out_of_bag_error(predictions, left_out, y):
    wrong = judged = 0
    for i in range(len(y)):
        votes = [predictions[t][i] for t in range(len(predictions)) if left_out[t][i]]
        if votes:
            judged += 1
            wrong += commonest(votes) != y[i]
    return wrong / judged
