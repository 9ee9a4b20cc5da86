"""Right solutions, written as unlike the notebook's as possible."""

import statistics


def spread(values):
    ordered = sorted(values)
    return ordered[-1] - ordered[0]


def as_column(v):
    return [[value] for value in v]


def rows_where(X, y, label):
    return [row for row, its_label in zip(X, y) if its_label == label]


def drop_column(X, j):
    return [[value for i, value in enumerate(row) if i != j] for row in X]


def smallest(values, k):
    return sorted(range(len(values)), key=lambda i: values[i])[:k]


def z_score(train, test):
    def scale(value, column):
        spread = statistics.pstdev(column)
        return (value - statistics.mean(column)) / spread if spread else 0

    return [[list(map(scale, row, train.T)) for row in table] for table in (train, test)]
