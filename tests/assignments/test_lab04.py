"""Lab 04's assignment: other sound ways pass, and errors of method are named."""

import pytest

from tests.assignments.working import (
    each_error_is_named,
    each_way_passes,
    passes,
    verdict,
    verdict_after,
)

pytestmark = pytest.mark.slow

OTHER_WAYS = {
    "fold_rows": """
def fold_rows(n, n_folds, seed):
    fold_of_row = np.random.RandomState(seed).permutation(np.arange(n) % n_folds)
    return [[i for i in range(n) if fold_of_row[i] == fold] for fold in range(n_folds)]
""",
    "reduce_features": """
def reduce_features(train, test, M):
    A, B = [(part - train.mean(axis=0)) / train.std(axis=0) for part in (train, test)]
    axes = np.linalg.eigh(A.T @ A)[1][:, ::-1][:, :M]
    return A @ axes, B @ axes
""",
    "fold_accuracies": """
def fold_accuracies(X, y, folds, k, M):
    scores = np.zeros(len(folds))
    for i in range(len(folds)):
        rest = np.concatenate(folds[:i] + folds[i + 1 :])
        A, B = reduce_features(X[rest], X[folds[i]], M)
        scores[i] = KNeighborsClassifier(k).fit(A, y[rest]).score(B, y[folds[i]])
    return scores
""",
    "cancer_folds": 'cancer_folds = pd.DataFrame(records).round(3).set_index(["fold", "M", "k"])',
    "cancer_figure": """
cancer_figure, ax = plt.subplots()
for M, rows in cancer_folds.groupby("M"):
    scores = rows["accuracy"].to_numpy().reshape(5, 5)
    middle, spread, ks = scores.mean(axis=1), scores.std(axis=1), rows["k"].unique()
    ax.plot(ks, middle, label=f"M = {M}")
    ax.fill_between(ks, middle - spread, middle + spread, alpha=0.2)
ax.set(xlabel="k", ylabel="accuracy")
ax.legend()
""",
    "cancer_result": """
model = make_pipeline(StandardScaler(), PCA(best_M), KNeighborsClassifier(best_k)).fit(X_fit, y_fit)
cancer_result = dict(M=best_M, k=best_k, test_accuracy=round(model.score(X_final, y_final), 3))
""",
}
ERRORS = [
    ("fold_rows", "np.random.default_rng(seed).permutation", "np.arange", "rows shuffled"),
    ("fold_rows", "[start::n_folds]", "[start::n_folds][: n // n_folds]", "left over"),
    (
        "reduce_features",
        "Scaler().fit(train)",
        "Scaler().fit(np.vstack([train, test]))",
        "leak",
    ),
    ("reduce_features", "pca.transform(test)", "pca.fit_transform(test)", "of their own"),
    ("fold_accuracies", "np.delete(np.arange(len(y)), fold)", "np.arange(len(y))", "its own"),
    (
        "fold_accuracies",
        "reduce_features(X[others], X[fold], M)",
        "reduce_features(X, X[others], M)[1], reduce_features(X, X[fold], M)[1]",
        "leaks",
    ),
    (
        "cancer_folds",
        "five_folds = ",
        "X_fit, y_fit = measures, diagnoses\nfive_folds = ",
        "test rows help to choose",
    ),
    ("cancer_folds", "random_state=0", "random_state=1", "Check the three arguments"),
    ("cancer_figure", 'curve["std"]', 'curve["mean"].std()', "taken over the folds"),
    (
        "cancer_result",
        "accuracy(y_final, np.array(answers))",
        "over_folds['mean'].max()",
        "mean",
    ),
    ("cancer_result", ".idxmax()", ".idxmin()", "Compare the means"),
]

test_another_way_passes = each_way_passes(OTHER_WAYS)
test_an_error_is_named = each_error_is_named(ERRORS)


def test_scikit_learn_may_not_do_the_cross_validation():
    source = """
from sklearn.model_selection import cross_val_score
def fold_accuracies(X, y, folds, k, M):
    splits = [(np.delete(np.arange(len(y)), fold), fold) for fold in folds]
    model = make_pipeline(StandardScaler(), PCA(M), KNeighborsClassifier(k))
    return cross_val_score(model, X, y, cv=splits)
"""
    assert "write the steps yourself" in verdict("fold_accuracies", source).mistake


def test_a_pipeline_may_reduce_the_features():
    source = """
def reduce_features(train, test, M):
    steps = make_pipeline(StandardScaler(), PCA(M))
    return steps.fit_transform(train), steps.transform(test)
"""
    passes(verdict("reduce_features", source))


def test_an_accuracy_rounded_to_two_places_passes():
    exact = "accuracy(y_final, np.array(answers))"
    assert verdict_after("cancer_result", exact, f"round({exact}, 2)")


CURVES = """
cancer_figure, ax = plt.subplots()
for name, rows in cancer_folds.groupby("{curve}"):
    summary = rows.groupby("{x}")["accuracy"].agg(["mean", "std"]).round({places})
    ax.errorbar(summary.index, summary["mean"], summary["std"], label=f"{curve} = {{name}}")
ax.set(xlabel="{x}", ylabel="accuracy")
{legend}
"""


def curves(curve="M", x="k", places=9, legend="ax.legend()"):
    return verdict("cancer_figure", CURVES.format(curve=curve, x=x, places=places, legend=legend))


@pytest.mark.parametrize("places", [2, 3])
def test_curves_of_a_rounded_summary_pass(places):
    assert curves(places=places)


@pytest.mark.parametrize(
    ("fault", "sentence"),
    [
        ({"legend": ""}, "which M is which"),
        ({"legend": 'ax.legend(["M=30", "M=5", "M=2", "M=1"])'}, 'entry for "30"'),
        ({"curve": "k", "x": "M"}, "Put k there"),
    ],
)
def test_curves_that_mislead_are_refused(fault, sentence):
    assert sentence in curves(**fault).mistake
