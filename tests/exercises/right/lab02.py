"""Right solutions, written as unlike the notebook's as possible."""

import math

import numpy as np


def binary_targets(y, positive):
    return [1 if label == positive else 0 for label in y]


def sigmoid(z):
    return (1 + np.tanh(z / 2)) / 2


def cross_entropy(t, h):
    return -math.log(math.prod(p if target else 1 - p for target, p in zip(t, h))) / len(t)


def gradient(w, X, t):
    return sum((sigmoid(x.dot(w)) - target) * x for x, target in zip(X, t)) / X.shape[0]


def fit_logistic(X, t, rate, epochs):
    w, costs = np.zeros_like(X[0]), np.empty(epochs)
    for epoch in range(epochs):
        costs[epoch] = np.mean(np.logaddexp(0, X @ w) - t * (X @ w))
        w += rate * (t - sigmoid(X @ w)) @ X / len(X)
    return [list(w), costs]


def predict_binary(w, X):
    return X.dot(w) >= 0


def predict_one_vs_all(W, X):
    return [max(range(W.shape[1]), key=lambda k: sigmoid(x @ W[:, k])) for x in X]


def penalised_gradient(w, X, t, strength):
    return np.add(gradient(w, X, t), [0, *(strength * 2 * each / len(w[1:]) for each in w[1:])])
