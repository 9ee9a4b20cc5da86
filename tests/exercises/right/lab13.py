"""Right solutions, written as unlike the notebook's as possible."""

from statistics import correlation, mean, pvariance

import numpy as np


def polynomial_features(x, degree):
    rows = []
    for value in x:
        row = [1]
        for _ in range(degree):
            row.append(row[-1] * value)
        rows.append(row)
    return rows


def bias_and_variance(predictions, truth):
    squared_bias = variance = 0
    for j in range(len(truth)):
        at_point = [fit[j] for fit in predictions]
        squared_bias += (mean(at_point) - truth[j]) ** 2
        variance += pvariance(at_point)
    return [squared_bias / len(truth), variance / len(truth)]


def ridge_weights(X, y, penalty):
    A = X.T @ X
    for j in range(1, len(A)):
        A[j, j] += penalty
    return list(np.linalg.inv(A) @ X.T @ y)


def most_correlated(X, y, count):
    strength = {j: correlation(X[:, j].tolist(), y.tolist()) ** 2 for j in range(X.shape[1])}
    return sorted(strength, key=strength.get, reverse=True)[:count]


def roc_points(y, scores):
    ranked = sorted(zip(scores, y), reverse=True)
    fpr, tpr, fp, tp = [0], [0], 0, 0
    for i, (score, label) in enumerate(ranked):
        tp += label
        fp += 1 - label
        if i == len(ranked) - 1 or ranked[i + 1][0] != score:
            fpr.append(fp / (len(y) - sum(y)))
            tpr.append(tp / sum(y))
    return fpr, tpr


def area_under(fpr, tpr):
    area = 0
    for i in range(1, len(fpr)):
        width = fpr[i] - fpr[i - 1]
        area += width * tpr[i - 1] + width * (tpr[i] - tpr[i - 1]) / 2
    return area


def cheapest_threshold(y, scores, miss_cost, alarm_cost):
    best, least = float("inf"), miss_cost * sum(y)
    for threshold in sorted(scores, reverse=True):
        cost = 0
        for label, score in zip(y, scores):
            if label == 1 and score < threshold:
                cost += miss_cost
            if label == 0 and score >= threshold:
                cost += alarm_cost
        if cost <= least:
            best, least = threshold, cost
    return best


def recall_by_group(y, predicted, groups):
    answers = {}
    for label, answer, group in zip(y, predicted, groups.tolist()):
        if label:
            answers.setdefault(group, []).append(answer)
    return {group: sum(each) / len(each) for group, each in answers.items()}
