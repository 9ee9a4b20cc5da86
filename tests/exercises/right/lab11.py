"""Right solutions, written as unlike the notebook's as possible."""

import math
from collections import Counter

import numpy as np
import pandas as pd
from scipy import stats


def kernel_density(samples, x, bandwidth):
    return [sum(stats.norm.pdf(point, samples, bandwidth)) / len(samples) for point in x]


def robust_bandwidth(samples):
    sigma = stats.median_abs_deviation(samples) / 0.6745 or max(samples) - min(samples)
    return (4 * sigma**5 / 3 / len(samples)) ** 0.2


def dispersion_weights(X, y):
    groups = pd.DataFrame(X).groupby(y)
    return (groups.mean() / groups.var()).T


def factor_ranks(modes, ranges):
    classes = modes.shape[1]
    return abs(modes[:, None] - modes[:, :, None]).sum((1, 2)) / (classes**2 - classes) / ranges


def factor_votes(densities, weights):
    return [list(row).index(max(row)) for row in np.log2(densities) + np.log2(weights)]


def decide(votes, ranks):
    best = Counter(votes.tolist()).most_common(2)
    if len(best) == 2 and best[0][1] == best[1][1]:
        return max(zip(ranks, votes))[1]
    return best[0][0]


def total_evidence(densities, priors):
    return [sum(map(math.log, [prior, *column])) for prior, column in zip(priors, densities.T)]
