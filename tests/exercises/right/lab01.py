"""Right solutions, written as unlike the notebook's as possible."""

import numpy as np


def normal_equations(X, y):
    return np.linalg.pinv(X) @ y


def slope_through_origin(x, y):
    return sum(a * b for a, b in zip(x, y)) / sum(a**2 for a in x)


def fit_line(x, y):
    return np.polyfit(x, y, 1)[::-1]


def mean_squared_error(y, predicted):
    return np.linalg.norm(predicted - y) ** 2 / y.size


def add_bias(X):
    return [[1, *row] for row in X]


def holdout_errors(X, y, train_rows):
    training = np.isin(range(len(y)), train_rows)
    squared = (X @ np.linalg.lstsq(X[training], y[training])[0] - y) ** 2
    return [squared[training].mean(), squared[~training].mean()]
