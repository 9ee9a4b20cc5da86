"""Lab 06's assignment: other sound ways pass, and errors of method are named."""

import pytest

from tests.assignments.working import (
    each_error_is_named,
    each_way_passes,
    passes,
    verdict_after,
)

pytestmark = pytest.mark.slow

OTHER_WAYS = {
    "starting_centres": """
def starting_centres(X, k, kind, rng):
    if kind == "box":
        return [[min(c) + rng.random() * (max(c) - min(c)) for c in X.T] for _ in range(k)]
    if kind == "points":
        return rng.permutation(X)[:k]
    centres = [rng.choice(X)]
    for _ in range(k - 1):
        steps = np.cumsum(next_centre_odds(X, np.array(centres)))
        centres.insert(0, X[np.searchsorted(steps, rng.random())])
    return centres
""",
    "best_of_starts": """
def best_of_starts(X, starts):
    runs = [kmeans(X, start) for start in starts]
    return sorted(runs, key=lambda run: inertia(X, *run))[0]
""",
    "start_trials": """
table = datasets.load_wine()
Z = table.drop(columns="cultivar").apply(lambda c: (c - c.mean()) / c.std()).values
def run(k, kind, repeat):
    labels, centres = kmeans(Z, starting_centres(Z, k, kind, np.random.default_rng(repeat)))
    return {"empty": sum(j not in labels for j in range(k)), "inertia": inertia(Z, labels, centres),
            "homogeneity": homogeneity_score(table["cultivar"], labels)}
start_trials = run_trials(run, kind=["points", "box", "k-means++"], k=[8, 3], repeat=range(1, 31))
""",
    "start_summary": """
start_summary = [
    {"k": k, "kind": kind, "lost": sum(g["empty"] > 0), "mean inertia": round(g.inertia.mean(), 1),
     "std inertia": np.std(g.inertia), "mean homogeneity": g.homogeneity.mean()}
    for (kind, k), g in start_trials.groupby(["kind", "k"])]
""",
    "kmeans_figure": """
kmeans_figure, (a, b, c) = plt.subplots(3)
start_trials.query("k == 8").plot.scatter("inertia", "kind", ax=a)
cluster_counts.plot("k", "inertia", ax=b, ylabel="inertia")
cluster_counts.plot.bar("k", "silhouette", ax=c, ylabel="silhouette")
""",
}
ERRORS = [
    ("starting_centres", "X.min(axis=0), X.max(axis=0)", "X.min(), X.max()", "outside the box"),
    ("starting_centres", ", replace=False", "", "same row twice"),
    ("starting_centres", "rng.uniform", "np.random.uniform", "cannot be repeated"),
    ("starting_centres", "rng.integers(len(X))", "0", "first centre"),
    ("starting_centres", "rng.choice(len(X), p=", "np.argmax(a=", "always the farthest"),
    ("best_of_starts", "< lowest", "< np.inf", "poor local minimum"),
    ("start_trials", "StandardScaler().fit_transform(", "np.array(", "Standardise"),
    ("start_trials", "kind, rng)", "kind, np.random.default_rng(0))", "one seed"),
    ("start_trials", "(cultivar, groups)", "(groups, cultivar)", "true classes first"),
    ("start_trials", "k - len(set(groups))", "len(set(groups))", "clusters with no wines"),
    ("start_trials", "k - len(set(groups))", "len(set(groups)) < k", "True and False"),
    (
        "start_trials",
        "(wine.iloc[:, :-1])",
        "(np.c_[wine.iloc[:, :-1], pd.factorize(wine.iloc[:, -1])[0]])",
        "without the cultivar",
    ),
    ("start_summary", "np.count_nonzero", '"sum"', "should count runs"),
    ("start_summary", '("inertia", "std")', '("inertia", "var")', "standard deviation"),
    ("cluster_counts", "rng) for _", "np.random.default_rng(0)) for _", "best of ten"),
    ("cluster_counts", "score(wines, groups)", "score(wines, cultivar)", "labels of that run"),
    ("kmeans_figure", "== 8]", "== 3]", "each run at k = 8"),
    ("kmeans_figure", "== 8]", "> 0]", "runs at k = 3"),
    ("kmeans_figure", 'at_8["kind"]', 'at_8["repeat"]', "cannot be told apart"),
]

test_another_way_passes = each_way_passes(OTHER_WAYS)
test_an_error_is_named = each_error_is_named(ERRORS)


@pytest.mark.parametrize(
    "drawing",
    [
        'at_8.boxplot("inertia", by="kind", ax=axes[0])',
        'axes[0].scatter(at_8["repeat"], at_8["inertia"], c=pd.factorize(at_8["kind"])[0])',
    ],
)
def test_the_kinds_may_be_boxes_or_colours(drawing):
    dots = 'axes[0].plot(at_8["kind"], at_8["inertia"], "o", alpha=0.4)'
    passes(verdict_after("kmeans_figure", dots, drawing))
