"""Right solutions as a beginner writes them: loops, counters and a best so far."""

import numpy as np


def spread(values):
    high = values[0]
    low = values[0]
    for i in range(1, len(values)):
        if values[i] > high:
            high = values[i]
        if values[i] < low:
            low = values[i]
    return high - low


def as_column(v):
    column = np.zeros((len(v), 1))
    for i in range(len(v)):
        column[i, 0] = v[i]
    return column


def rows_where(X, y, label):
    found = []
    for i in range(len(y)):
        if y[i] == label:
            found.append(X[i])
    return np.array(found)


def drop_column(X, j):
    kept = []
    for column in range(X.shape[1]):
        if column != j:
            kept.append(column)
    return X[:, kept]


def smallest(values, k):
    taken = []
    while len(taken) < k:
        least = np.inf
        for i in range(len(values)):
            if i not in taken and values[i] < least:
                least = values[i]
                place = i
        taken.append(place)
    return taken


def z_score(train, test):
    new_train = np.zeros(train.shape)
    new_test = np.zeros(test.shape)
    for j in range(train.shape[1]):
        column = train[:, j]
        if column.max() > column.min():
            new_train[:, j] = (column - column.mean()) / column.std()
            new_test[:, j] = (test[:, j] - column.mean()) / column.std()
    return new_train, new_test


def slope_through_origin(x, y):
    products = 0
    squares = 0
    for i in range(len(x)):
        products += x[i] * y[i]
        squares += x[i] ** 2
    return products / squares


def fit_line(x, y):
    products = 0
    squares = 0
    for i in range(len(x)):
        products += (x[i] - x.mean()) * (y[i] - y.mean())
        squares += (x[i] - x.mean()) ** 2
    slope = products / squares
    return y.mean() - slope * x.mean(), slope


def mean_squared_error(y, predicted):
    total = 0
    for i in range(len(y)):
        total += (y[i] - predicted[i]) ** 2
    return total / len(y)


def add_bias(X):
    table = np.ones((len(X), X.shape[1] + 1))
    for j in range(X.shape[1]):
        table[:, j + 1] = X[:, j]
    return table


def holdout_errors(X, y, train_rows):
    others = []
    for i in range(len(X)):
        if i not in train_rows:
            others.append(i)
    w = np.linalg.solve(X[train_rows].T @ X[train_rows], X[train_rows].T @ y[train_rows])
    errors = X @ w - y
    return np.mean(errors[train_rows] ** 2), np.mean(errors[others] ** 2)


def binary_targets(y, positive):
    t = np.zeros(len(y))
    for i in range(len(y)):
        if y[i] == positive:
            t[i] = 1
    return t


def sigmoid(z):
    power = np.exp(-z)
    return 1 / (1 + power)


def cross_entropy(t, h):
    total = 0
    for i in range(len(t)):
        if t[i] == 1:
            total -= np.log(h[i])
        else:
            total -= np.log(1 - h[i])
    return total / len(t)


def gradient(w, X, t):
    total = np.zeros(len(w))
    for i in range(len(X)):
        total += (sigmoid(X[i] @ w) - t[i]) * X[i]
    return total / len(X)


def predict_binary(w, X):
    answers = []
    for row in X:
        if sigmoid(row @ w) >= 0.5:
            answers.append(1)
        else:
            answers.append(0)
    return answers


def predict_one_vs_all(W, X):
    answers = []
    for row in X:
        highest = -np.inf
        for c in range(W.shape[1]):
            score = row @ W[:, c]
            if score > highest:
                highest = score
                winner = c
        answers.append(winner)
    return answers


def penalised_gradient(w, X, t, strength):
    g = gradient(w, X, t)
    for j in range(1, len(w)):
        g[j] += 2 * strength * w[j] / (len(w) - 1)
    return g


def class_priors(y):
    shares = []
    for c in np.unique(y):
        count = 0
        for label in y:
            if label == c:
                count += 1
        shares.append(count / len(y))
    return np.array(shares)


def level_counts(x, y, levels):
    classes = np.unique(y)
    table = np.zeros((len(classes), levels))
    for c in range(len(classes)):
        for i in range(len(x)):
            if y[i] == classes[c]:
                table[c, x[i] - 1] += 1
    return table


def likelihoods(x, y, levels, a):
    counts = level_counts(x, y, levels)
    table = np.zeros(counts.shape)
    for c in range(len(counts)):
        for level in range(levels):
            table[c, level] = (counts[c, level] + a) / (counts[c].sum() + a * levels)
    return table


def log_scores(priors, tables, row):
    scores = []
    for c in range(len(priors)):
        total = np.log(priors[c])
        for j in range(len(row)):
            total += np.log(tables[j][c, row[j] - 1])
        scores.append(total)
    return np.array(scores)


def error_rate(y, predicted):
    wrong = 0
    for i in range(len(y)):
        if y[i] != predicted[i]:
            wrong += 1
    return wrong / len(y)


def attribute_count(train, test):
    d = len(train[0]) - 1
    if len(test[0]) < d or len(test[0]) > d + 1:
        raise ValueError("the widths do not match")
    for table in (train, test):
        for i in range(len(table)):
            for j in range(len(table[i])):
                if table[i, j] < 1:
                    raise ValueError("a code is below 1")
    return d


def unknown_cells(test, levels):
    cells = []
    for i in range(len(test)):
        for j in range(len(levels)):
            if test[i, j] > levels[j]:
                cells.append((i, j, test[i, j]))
    return cells


def naive_bayes(train, test, levels, a):
    d = attribute_count(train, test)
    y = train[:, d]
    priors = class_priors(y)
    tables = [likelihoods(train[:, j], y, levels[j], a) for j in range(d)]
    dropped = [cell[0] for cell in unknown_cells(test, levels)]
    kept = [i for i in range(len(test)) if i not in dropped]
    predicted = []
    for i in kept:
        predicted.append(np.unique(y)[np.argmax(log_scores(priors, tables, test[i, :d]))])
    if test.shape[1] == d:
        return predicted, kept, None
    wrong = 0
    for m in range(len(kept)):
        if predicted[m] != test[kept[m], d]:
            wrong += 1
    return predicted, kept, wrong / len(kept)


def binarise(X, thresholds):
    table = np.zeros(X.shape)
    for i in range(X.shape[0]):
        for j in range(X.shape[1]):
            if X[i, j] > thresholds[j]:
                table[i, j] = 1
    return table


def distances(train, point):
    found = np.zeros(len(train))
    for i in range(len(train)):
        for j in range(len(point)):
            found[i] += (train[i, j] - point[j]) ** 2
    return np.sqrt(found)


def nearest_labels(train, targets, point, k):
    left = distances(train, point)
    labels = []
    for _ in range(k):
        nearest = np.argmin(left)
        labels.append(targets[nearest])
        left[nearest] = np.inf
    return labels


def majority(labels):
    most = 0
    for i in range(len(labels)):
        votes = 0
        for j in range(len(labels)):
            if labels[j] == labels[i]:
                votes += 1
        if votes > most:
            most = votes
            winner = labels[i]
    return winner


def accuracy(y, predicted):
    agreed = 0
    for i in range(len(y)):
        if y[i] == predicted[i]:
            agreed += 1
    return agreed / len(y)


def knn(train, targets, test, k, test_targets=None):
    if k < 1 or k > len(train) or train.shape[1] != test.shape[1]:
        raise ValueError("bad input")
    predicted = []
    for i in range(len(test)):
        predicted.append(majority(nearest_labels(train, targets, test[i], k)))
    if test_targets is None:
        return predicted, None
    return predicted, error_rate(test_targets, predicted)


def flatten_images(images):
    rows = []
    for i in range(len(images)):
        rows.append(images[i].flatten())
    return np.array(rows)


def vote_for_digit(neighbour_labels, digit, k):
    answers = []
    for row in neighbour_labels:
        votes = 0
        for j in range(k):
            if row[j] == digit:
                votes += 1
        if votes == k / 2:
            answers.append(row[0] == digit)
        else:
            answers.append(votes > k / 2)
    return answers


def confusion_counts(truth, predicted):
    tp, fp, fn, tn = 0, 0, 0, 0
    for i in range(len(truth)):
        if truth[i] and predicted[i]:
            tp += 1
        elif predicted[i]:
            fp += 1
        elif truth[i]:
            fn += 1
        else:
            tn += 1
    return tp, fp, fn, tn


def squared_to_centres(X, centres):
    table = np.zeros((len(X), len(centres)))
    for i in range(len(X)):
        for j in range(len(centres)):
            table[i, j] = np.sum((X[i] - centres[j]) ** 2)
    return table


def assign(X, centres):
    labels = []
    for row in squared_to_centres(X, centres):
        nearest = 0
        for j in range(1, len(centres)):
            if row[j] < row[nearest]:
                nearest = j
        labels.append(nearest)
    return np.array(labels)


def update_centres(X, labels, centres):
    moved = np.zeros(centres.shape)
    for j in range(len(centres)):
        count = 0
        for i in range(len(X)):
            if labels[i] == j:
                moved[j] += X[i]
                count += 1
        if count > 0:
            moved[j] /= count
        else:
            moved[j] = centres[j]
    return moved


def inertia(X, labels, centres):
    total = 0
    for i in range(len(X)):
        for j in range(X.shape[1]):
            total += (X[i, j] - centres[labels[i], j]) ** 2
    return total


def next_centre_odds(X, centres):
    weights = np.zeros(len(X))
    for i in range(len(X)):
        least = np.inf
        for centre in centres:
            squared = np.sum((X[i] - centre) ** 2)
            if squared < least:
                least = squared
        weights[i] = least
    return weights / weights.sum()


def distance_matrix(centres):
    n = len(centres)
    D = np.zeros((n, n))
    for i in range(n):
        for j in range(i + 1, n):
            D[i, j] = np.sqrt(np.sum((centres[i] - centres[j]) ** 2))
            D[j, i] = D[i, j]
    return D


def nearest_pair(D):
    least = np.inf
    for i in range(len(D)):
        for j in range(i + 1, len(D)):
            if D[i, j] < least:
                least = D[i, j]
                pair = (i, j)
    return pair


def merge_centres(a, b, size_a, size_b):
    merged = np.zeros(len(a))
    for j in range(len(a)):
        merged[j] = (a[j] * size_a + b[j] * size_b) / (size_a + size_b)
    return merged


def merge_members(members, i, j):
    clusters = []
    for place in range(len(members)):
        if place != i and place != j:
            clusters.append(members[place])
    clusters.append(members[i] + members[j])
    return clusters


def adaline_step(w, x, t, rate):
    score = 0
    for j in range(len(w)):
        score += w[j] * x[j]
    new = w.copy()
    for j in range(len(w)):
        new[j] += rate * (t - sigmoid(score)) * x[j]
    return new


def fit_adaline(X, t, w, rate, epochs):
    epoch = 0
    while epoch < epochs:
        for i in range(len(X)):
            w = adaline_step(w, X[i], t[i], rate)
        epoch += 1
    return w


def adaline_step_all(W, x, t, rate):
    new = np.zeros(W.shape)
    for c in range(len(t)):
        new[:, c] = adaline_step(W[:, c], x, t[c], rate)
    return new


def kernel_density(samples, x, bandwidth):
    densities = []
    for point in x:
        total = 0
        for sample in samples:
            z = (point - sample) / bandwidth
            total += np.exp(-z * z / 2)
        densities.append(total / (len(samples) * bandwidth * np.sqrt(2 * np.pi)))
    return densities


def dispersion_weights(X, y):
    classes = np.unique(y)
    table = np.zeros((X.shape[1], len(classes)))
    for j in range(X.shape[1]):
        for c in range(len(classes)):
            values = X[y == classes[c], j]
            table[j, c] = values.mean() / values.var(ddof=1)
    return table


def factor_ranks(modes, ranges):
    ranks = []
    for j in range(len(modes)):
        gaps = []
        for a in range(modes.shape[1]):
            for b in range(a):
                gaps.append(abs(modes[j, a] - modes[j, b]))
        ranks.append(np.mean(gaps) / ranges[j])
    return ranks


def factor_votes(densities, weights):
    votes = []
    for j in range(len(densities)):
        highest = -1
        for c in range(densities.shape[1]):
            score = densities[j, c] * weights[j, c]
            if score > highest:
                highest = score
                vote = c
        votes.append(vote)
    return votes


def decide(votes, ranks):
    most = 0
    for c in np.unique(votes):
        count = np.sum(votes == c)
        if count > most:
            most = count
            winner = c
        elif count == most:
            winner = votes[np.argmax(ranks)]
    return winner


def total_evidence(densities, priors):
    evidence = np.log(priors)
    for j in range(len(densities)):
        for c in range(len(priors)):
            evidence[c] += np.log(densities[j, c])
    return evidence
