"""Lab 11's assignment, done another way, and with each error of method."""

import pytest

from labkit.exercises.checker import judge
from labkit.worked import find_lab
from tests.assignments.own_answers import notebook, verdict
from tests.assignments.working import passes

IMPORTS = """
from itertools import combinations
import numpy as np, pandas as pd, matplotlib.pyplot as plt
from sklearn.model_selection import train_test_split
from labkit import datasets
"""
PARTS = {
    "density_cube": """
def density_cube(X, y, samples):
    def heights(own, column):
        values = np.unique(column)
        return kernel_density(own, values, robust_bandwidth(own))[np.searchsorted(values, column)]
    groups = [X[y == c] for c in sorted(set(y))]
    return np.array([[heights(own, s) for own, s in zip(g.T, samples.T)] for g in groups]).T
""",
    "vote_on_all": """
def vote_on_all(cube, weights, ranks):
    votes = np.argmax(cube * weights[None], -1)
    tally = np.eye(cube.shape[-1])[votes].sum(1)
    winners, top = tally.argmax(1), np.sort(tally)
    tied = top[:, -1] == top[:, -2]
    winners[tied] = votes[tied, np.argmax(ranks)]
    return winners
""",
    "classify_file": """
def original(X, y):
    modes = [[v[n.argmax()] for v, n in (np.unique(c, return_counts=True) for c in X[y == k].T)]
             for k in np.unique(y)]
    return dispersion_weights(X, y), factor_ranks(np.transpose(modes), X.max(0) - X.min(0))
def classify_file(path, share, seed):
    table = pd.read_csv(path)
    train = table.groupby(table.columns[-1]).sample(frac=share, random_state=seed)
    test = table.drop(train.index)
    X, y = train.values[:, :-1].astype(float), train.values[:, -1].astype(str)
    winners = vote_on_all(density_cube(X, y, test.values[:, :-1].astype(float)), *original(X, y))
    return test.iloc[:, -1], list(np.unique(y)[winners])
""",
    "my_design": """
def my_design(X, y):
    return pd.DataFrame(X).groupby(y).std().values.T ** 0.5, original(X, y)[1]
""",
    "design_scores": """
table = datasets.load_letters()
X, y = table.iloc[:, :-1].to_numpy(float), table.iloc[:, -1].to_numpy(str)
X, X_test, y, y_test = train_test_split(X, y, train_size=0.7, stratify=y, random_state=0)
rows = []
for repeat in range(5):
    fit, held = np.split(np.random.default_rng(repeat).permutation(14000), [11200])
    new, truth = X[held], y[held]
    cube, (w, r) = density_cube(X[fit], y[fit], new), original(X[fit], y[fit])
    three = {"Mine": my_design(X[fit], y[fit]), "Published": (w, r), "Uniform": (w**0, r)}
    for name, design in three.items():
        right = np.unique(y)[vote_on_all(cube, *design)] == truth
        rows.append({"design": name, "repeat": repeat, "accuracy": right.mean()})
design_scores = pd.DataFrame(rows)
""",
    "design_figure": """
means = design_scores.groupby("design").accuracy.mean()
w, r = original(X, y)
final = {"Mine": my_design(X, y), "Published": (w, r), "Uniform": (w**0, r)}[means.idxmax()]
winners = vote_on_all(density_cube(X, y, X_test), *final)
design_test_accuracy = (np.unique(y)[winners] == y_test).mean()
design_figure, ax = plt.subplots()
ax.bar(means.index, means)
ax.scatter(design_scores.design, design_scores.accuracy)
ax.axhline(design_test_accuracy)
ax.set_ylabel("accuracy")
""",
}
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def namespace():
    lab = find_lab("11")
    exercises = [source for name, source in lab.solutions.items() if name not in lab.assignment]
    return notebook(IMPORTS, *exercises, *PARTS.values())


@pytest.mark.parametrize("name", PARTS)
def test_another_way_passes(namespace, name):
    passes(judge(name, namespace, marking=True))


def test_a_slip_in_the_vote_does_not_cost_the_figure_too(namespace):
    no_ties = PARTS["vote_on_all"].replace("winners[tied] =", "_ =")
    passes(verdict(namespace, "design_figure", no_ties + PARTS["design_figure"]))


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("density_cube", "sorted(set(y))", "sorted(set(y))[::-1]", "sorted order"),
        (
            "density_cube",
            "heights(own, s)",
            "[heights(own, [v])[0] for v in np.c_[s][:, 0]]",
            "a loop over",
        ),
        (
            "classify_file",
            "= train.values[:, :-1].astype(float), train",
            "= table.values[:, :-1].astype(float), table",
            "pure noise",
        ),
        (
            "classify_file",
            "*original(X, y))",
            "*original(table.values[:, :-1].astype(float), table.values[:, -1]))",
            "the weights learn from the test rows",
        ),
        (
            "classify_file",
            "*original(X, y))",
            "original(X, y)[0], factor_ranks(X[:3].T, np.ptp(table.values[:, :-1], axis=0)))",
            "the ranks learn from the test rows",
        ),
        ("classify_file", "frac=share", "frac=1 - share", "that share of each class"),
        ("classify_file", "random_state=seed", "random_state=0", "Two seeds"),
        ("classify_file", "np.unique(y)[winners]", "winners", "turn them into labels"),
        ("my_design", "** 0.5", "** 0", "idea of your own"),
        ("my_design", "** 0.5", "** -3", "needs 23%"),
        ("design_scores", "default_rng(repeat)", "default_rng(0)", "one split reused"),
        ("design_scores", "X[held], y[held]", "X_test, y_test", "score the test rows"),
        ("design_scores", "permutation(14000), [11200]", "permutation(14000), [10000]", "4,000"),
        ("design_figure", "means.idxmax()", "means.drop('Published').idxmin()", "that design?"),
        ("design_figure", "(X, y, X_test)", "(X[fit], y[fit], X_test)", "from the 14,000 rows"),
        ("design_figure", "ax.bar(means.index,", "ax.bar(means.index[::-1],", "drawn at the name"),
        ("design_figure", "ax.scatter", "# ", "spread over the repeats"),
        (
            "design_figure",
            "(np.unique(y)[winners] == y_test).mean()",
            "design_scores.accuracy.max()",
            "from the test rows",
        ),
    ],
)
def test_an_error_of_method_is_named(namespace, name, old, new, words):
    assert words in verdict(namespace, name, PARTS[name], slip=(old, new)).mistake
