"""The voting rule, one sample, factor and class at a time, with no trick for speed."""

import math
from collections import Counter
from itertools import combinations
from statistics import fmean, median, variance

import numpy as np

FLOOR = 1e-3


def bandwidth(samples, scale):
    middle = median(samples)
    sigma = median(abs(s - middle) for s in samples) / 0.6745 or max(samples) - min(samples)
    return max(sigma * (4 / (3 * len(samples))) ** (1 / 5), FLOOR * scale)


def log_density(samples, x, h):
    exponents = [-(((x - s) / h) ** 2) / 2 for s in samples]
    top = max(exponents)
    return top + math.log(fmean(math.exp(e - top) for e in exponents) / h / math.sqrt(2 * math.pi))


def weight(samples, shift, scale):
    floor = FLOOR * scale
    spread = variance(samples) if len(samples) > 1 else 0
    return max(fmean(samples) - shift, floor) / max(spread, floor**2)


def mode(samples, h):
    value, count = Counter(sorted(samples)).most_common(1)[0]
    if count > 1:
        return value
    x = np.linspace(min(samples), max(samples), 2001)
    return x[np.exp(-(((x[:, None] - samples) / h) ** 2) / 2).sum(axis=1).argmax()]


class Factor:
    def __init__(self, column, labels):
        self.classes = sorted(set(labels))
        span = max(column) - min(column)
        self.samples = [[x for x, at in zip(column, labels) if at == c] for c in self.classes]
        scale = max(max(each) - min(each) for each in self.samples) or span
        self.bandwidths = [bandwidth(each, scale) for each in self.samples]
        self.weights = [weight(each, min(0, *column), scale) for each in self.samples]
        modes = map(mode, self.samples, self.bandwidths)
        self.rank = fmean(abs(a - b) for a, b in combinations(modes, 2)) / span

    def vote(self, x):
        scores = [
            log_density(samples, x, h) + math.log(w)
            for samples, h, w in zip(self.samples, self.bandwidths, self.weights)
        ]
        return self.classes[scores.index(max(scores))]


def train(X, y):
    """The factors that are not constant, by column."""
    columns = enumerate(np.transpose(X).tolist())
    return {j: Factor(column, list(y)) for j, column in columns if len(set(column)) > 1}


def classify(factors, sample):
    votes = {j: factor.vote(float(sample[j])) for j, factor in factors.items()}
    (leader, most), *others = Counter(votes.values()).most_common()
    if not others or others[0][1] < most:
        return leader
    return votes[max(factors, key=lambda j: factors[j].rank)]
