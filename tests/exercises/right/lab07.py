"""Right solutions, written as unlike the notebook's as possible."""

from itertools import combinations
from math import dist

import numpy as np


def distance_matrix(centres):
    return [[dist(a, b) for b in centres] for a in centres]


def nearest_pair(D):
    return list(min(combinations(range(len(D)), 2), key=lambda pair: D[pair[0]][pair[1]]))


def merge_centres(a, b, size_a, size_b):
    return np.average([a, b], axis=0, weights=[size_a, size_b])


def merge_members(members, i, j):
    rest = list(members)
    merged = np.concatenate([rest.pop(j), rest.pop(i)])
    return [*rest, merged]


def agnes(X, k):
    centres = X.tolist()[::-1]
    for _ in range(len(X) - k):
        i, j = nearest_pair(distance_matrix(centres))
        centres[i] = [(a + b) / 2 for a, b in zip(centres[i], centres.pop(j))]
    return centres
