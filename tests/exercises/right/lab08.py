"""Right solutions, written as unlike the notebook's as possible."""

import math

import numpy as np


def adaline_step(w, x, t, rate):
    output = 1 / (1 + math.exp(-sum(a * b for a, b in zip(w, x))))
    return [weight - rate * (output - t) * value for weight, value in zip(w, x)]


def fit_adaline(X, t, w, rate, epochs):
    w = w.copy()
    for step in range(epochs * len(X)):
        i = step % len(X)
        w += rate * X[i] * (t[i] - 1 / (1 + np.exp(-X[i].dot(w))))
    return w


def boundary(w, x1):
    bias, first, second = w
    return [-first / second * value - bias / second for value in x1]


def widrow_hoff_step(w, x, t, rate):
    return (np.eye(len(w)) - rate * np.outer(x, x)) @ w + rate * t * x


def adaline_step_all(W, x, t, rate):
    return np.transpose([adaline_step(w, x, target, rate) for w, target in zip(W.T, t)])
