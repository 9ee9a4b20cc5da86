"""Right solutions, written as unlike the notebook's as possible."""

from math import dist

import numpy as np


def squared_to_centres(X, centres):
    return (X * X).sum(1)[:, None] - 2 * X @ centres.T + (centres * centres).sum(1)


def assign(X, centres):
    return [min(range(len(centres)), key=lambda j: dist(x, centres[j])) for x in X]


def update_centres(X, labels, centres):
    groups = [[x for x, label in zip(X, labels) if label == j] for j in range(len(centres))]
    return [sum(group) / len(group) if group else old for group, old in zip(groups, centres)]


def inertia(X, labels, centres):
    return sum(dist(x, centres[label]) ** 2 for x, label in zip(X, labels))


def kmeans(X, centres):
    for _ in range(100):
        labels = assign(X, centres)
        centres, old = update_centres(X, labels, centres), centres
        if np.allclose(centres, old):
            break
    return [labels, centres]


def next_centre_odds(X, centres):
    weights = [min(dist(x, centre) for centre in centres) ** 2 for x in X]
    return [weight / sum(weights) for weight in weights]
