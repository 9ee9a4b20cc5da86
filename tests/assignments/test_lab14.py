"""Lab 14's assignment: other sound ways pass, and errors of method are named."""

import pytest

from tests.assignments.working import (
    each_error_is_named,
    each_way_passes,
    passes,
    verdict,
)

pytestmark = pytest.mark.slow

OTHER_WAYS = {
    "split_among": """
def split_among(X, y, features):
    best = [None, None, 0]
    for j in features:
        _, threshold, gain = best_split(X[:, [j]], y)
        if gain > best[2] + 1e-9:
            best = [j, threshold, gain]
    return best
""",
    "grow_random_tree": """
def grow_random_tree(X, y, tried, rng):
    if len(set(y)) == 1:
        return y[0]
    j, t, gain = split_among(X, y, np.sort(rng.choice(len(X[0]), tried, replace=False)))
    if gain == 0:
        return max(sorted(y), key=list(y).count)
    node = dict(feature=j, threshold=t)
    for side, rows in [("right", X[:, j] > t), ("left", X[:, j] <= t)]:
        node[side] = grow_random_tree(X[rows], y[rows], tried, rng)
    return node
""",
    "forest_errors": """
def forest_errors(X, y, tried, count, seed):
    said, out = np.empty((count, len(y)), y.dtype), np.zeros((count, len(y)), bool)
    for t in range(count):
        rows, out[t] = bootstrap_rows(len(y), 1000 * seed + t)
        rng = np.random.default_rng([seed, t])
        said[t] = tree_predict(grow_random_tree(X=X[rows], y=y[rows], tried=tried, rng=rng), X)
    return np.array([out_of_bag_error(said[: t + 1], out[: t + 1], y) for t in range(count)])
""",
    "forest_curves": """
forest_curves = [
    {"forest": name, "trees": n + 1, "oob_error": round(error, 2)}
    for name, errors in curves.items()
    for n, error in enumerate(errors)
]
""",
    "forest_figure": """
forest_figure, ax = plt.subplots()
(100 * side_by_side).plot(ax=ax, ylabel="% wrong")
""",
}
# The worked forests take seconds to grow, so the tests of the table reuse their errors.
TABLE = """
mine = {name: curves[name] for name in ["bagging", "random"]}
theirs = [out_of_bag_error(said[:n], unseen[:n], y_alike) for n in range(1, 26)]
wide = pd.DataFrame(mine | {"scikit-learn": theirs, "trees": range(1, 26)})
forest_curves = wide.melt("trees", var_name="forest", value_name="oob_error")
"""
ERRORS = [
    ("split_among", "features[place]", "place", "a place in `features`"),
    ("grow_random_tree", "rng.permutation", "np.arange", "same feature"),
    ("grow_random_tree", "rng.permutation(", "rng.integers(0, X.shape[1], ", "replacement"),
    ("grow_random_tree", "rng.permutation", "np.random.permutation", "same seed"),
    ("grow_random_tree", "feature is None", "not feature", "feature 0 taken for None"),
    ("grow_random_tree", "], tried, rng)", "], X.shape[1], rng)", "try every feature"),
    ("grow_random_tree", "<= threshold", "> threshold", "leaf"),
    ("forest_errors", "rng.integers(2**32)", "seed", "same bootstrap sample"),
    ("forest_errors", "tried, rng)", "tried, np.random.default_rng(seed))", "same state"),
    ("forest_errors", "X[drawn], y[drawn]", "X, y", "with replacement"),
    ("forest_errors", "X[drawn], y[drawn]", "X[drawn], y", "not those of its rows"),
    ("forest_errors", "append(mask)", "append(~mask)", "that they were grown on"),
    ("forest_errors", "append(mask)", "append(mask | True)", "training errors"),
    ("forest_errors", "labels), np.array(unseen)", "labels[-1:]), mask[None]", "single trees"),
    ("forest_errors", "default_rng(seed)", "default_rng(0)", "Is `seed` used"),
    ("forest_figure", 'curve["oob_error"]', '1 - curve["oob_error"]', "does not show"),
]

test_another_way_passes = each_way_passes(OTHER_WAYS)
test_an_error_is_named = each_error_is_named(ERRORS)


@pytest.mark.parametrize(
    ("old", "new", "sentence"),
    [
        ("unseen[:n]", "unseen[:n] | True", "training errors"),
        ("unseen[:n]", "~unseen[:n]", "votes on the others"),
        ("y_alike", 'alike["letter"].to_numpy()', "compared with letters"),
        ("curves[name]", 'curves["random"]', "very same errors"),
        ("curves[name]", "1 - np.array(curves[name])", "should fall"),
        ("curves[name]", 'curves["random" if name == "bagging" else "bagging"]', "swapped"),
        ('"trees":', '"random": forest_errors(X_alike, y_alike, 2, 25, 0), "trees":', "tried=4"),
    ],
)
def test_a_wrong_table_is_named(old, new, sentence):
    assert sentence in verdict("forest_curves", TABLE.replace(old, new)).mistake


def test_a_forest_whose_first_trees_depend_on_the_count_passes():
    source = """
def forest_errors(X, y, tried, count, seed):
    rng = np.random.default_rng(seed)
    bags = [bootstrap_rows(len(y), each) for each in rng.integers(10**6, size=count)]
    said = np.array([tree_predict(grow_random_tree(X[d], y[d], tried, rng), X) for d, _ in bags])
    out = np.array([mask for _, mask in bags])
    return [out_of_bag_error(said[:n], out[:n], y) for n in range(1, count + 1)]
curves = curves | {"random": forest_errors(X_alike, y_alike, 4, 25, 0)}
"""
    passes(verdict("forest_curves", source + TABLE))


AXES = """
forest_figure, ax = plt.subplots()
ax.set(xlabel="trees", ylabel="error")
"""


@pytest.mark.parametrize(
    "drawing",
    [
        "side_by_side.plot.bar(ax=ax)",
        'ax.plot(side_by_side); ax.legend(["bagging", "my forest", "RandomForestClassifier"])',
    ],
)
def test_a_true_figure_passes(drawing):
    passes(verdict("forest_figure", AXES + drawing))


@pytest.mark.parametrize(
    ("drawing", "sentence"),
    [
        ('ax.plot(side_by_side); ax.legend(["random", "bagging", "scikit-learn"])', "same order"),
        ('ax.plot(side_by_side); ax.legend(["bagging", "scikit-learn", "random"])', "same order"),
        ("ax.plot(side_by_side)", "which forest is which"),
        ("ax.plot(side_by_side.values, label=list(curves)); ax.legend()", "0 to 24"),
    ],
)
def test_a_misleading_figure_is_named(drawing, sentence):
    assert sentence in verdict("forest_figure", AXES + drawing).mistake
