"""Lab 13's assignment: other sound ways pass, and errors of method are named."""

import pytest

from tests.assignments.working import (
    each_error_is_named,
    each_way_passes,
    passes,
    verdict,
    verdict_after,
)

OTHER_WAYS = {
    "fold_probabilities": """
from sklearn.base import clone
def fold_probabilities(model, X, y, folds):
    fits = []
    for fold in range(folds):
        rows = [i for i in range(len(y)) if i % folds != fold]
        fits.append(clone(model).fit(X[rows], y[rows]))
    return [fits[i % folds].predict_proba([X[i]])[0][1] for i in range(len(y))]
""",
    "scanner_scores": """
first = datasets.load_letters().head(2000)
target = np.array([int(each in "IOQ") for each in first["letter"]])
def scores_of(degree, C):
    steps = StandardScaler(), PolynomialFeatures(degree, include_bias=False)
    model = make_pipeline(*steps, LogisticRegression(C=C, solver="newton-cholesky"))
    return list(fold_probabilities(model, first.iloc[:, :16].values, target, 5))
scanner_scores = dict(loose=scores_of(2, 100), linear=scores_of(1, 1), quadratic=scores_of(2, 1))
""",
    "scanner_costs": """
def price(p, t):
    return (10 * (p[y_scan == 1] < t).sum() + (p[y_scan == 0] >= t).sum()) / 20
best = {name: min(p, key=lambda t: price(p, t)) for name, p in scanner_scores.items()}
scanner_costs = pd.DataFrame(
    {"threshold": best[name], "cost": price(p, best[name]), "cost_at_half": price(p, 0.5)}
    | {"model": name}
    for name, p in scanner_scores.items()
).set_index("model")
""",
    "scanner_figure": """
scanner_figure, axes = plt.subplots(1, 3)
for ax, p in zip(axes, scanner_scores.values()):
    steps = np.linspace(0.01, 0.99, 99)
    ax.scatter(steps, [cost_per_100(y_scan, p >= t) for t in steps])
    ax.set(xlabel="threshold", ylabel="cost")
""",
    "scanner_report": """
last = pd.DataFrame({"letter": letter[10000:], "flagged": alarms})
last["cost"] = np.where(last["letter"].isin(list("IOQ")), 1000 * ~alarms, 100 * alarms)
scanner_report = last.groupby("letter").mean()
scanner_report.loc["all"] = last[["flagged", "cost"]].mean()
scanner_report = scanner_report.round(2)
""",
}
ON_TEST = "scanner.predict_proba(shapes[-10000:])[:, 1]"
ERRORS = [
    ("fold_probabilities", "X[~held], y[~held]", "X, y", "fitted to all the rows"),
    ("fold_probabilities", "[:, 1]", "[:, 0]", "class 0"),
    (
        "scanner_scores",
        "fold_probabilities(scanners[label], X_scan, y_scan, 5)",
        "scanners[label].fit(X_scan, y_scan).predict_proba(X_scan)[:, 1]",
        "has seen each row",
    ),
    ("scanner_scores", "C=inverse_penalty", "C=1", 'of the model "quadratic"'),
    ("scanner_scores", "y_scan, 5)", "y_scan, 3)", "five folds"),
    ("scanner_costs", "10, 1)", "1, 10)", "another costs"),
    ("scanner_costs", "100 * np.mean", "np.sum", "total over all rows"),
    ("scanner_figure", "chances >= cut", "chances < cut", "does not show"),
    ("scanner_report", 'winner["threshold"]', "0.5", "threshold 0.5"),
    ("scanner_report", ".idxmin()", ".idxmax()", 'the model "linear"'),
    ("scanner_report", "X_scan, y_scan", "shapes[10000:], forbidden[10000:]", "to the test"),
    (
        "scanner_report",
        'winner["threshold"]',
        f"cheapest_threshold(forbidden[-10000:], {ON_TEST}, 10, 1)",
        "chosen on the test rows",
    ),
]

test_another_way_passes = each_way_passes(OTHER_WAYS)
test_an_error_is_named = each_error_is_named(ERRORS)


COSTS = """
steps = np.arange(1, 100) / 100
costs = pd.DataFrame(
    {name: [cost_per_100(y_scan, p >= t) for t in steps] for name, p in scanner_scores.items()},
    index=steps,
)
scanner_figure, ax = plt.subplots()
ax.set(xlabel="threshold", ylabel="cost")
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "drawing",
    [
        "costs.plot(ax=ax, logy=True)",
        "costs.rename(index=str).plot(ax=ax)",
        'ax.plot(100 * steps, costs); ax.legend(["linear", "quadratic", "quadratic, C=100"])',
    ],
)
def test_a_true_figure_passes(drawing):
    passes(verdict("scanner_figure", COSTS + drawing))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("drawing", "sentence"),
    [
        ('ax.plot(costs); ax.legend(["quadratic", "linear", "loose"])', "same order"),
        ('ax.plot(costs); ax.legend(["linear", "loose", "quadratic"])', "same order"),
        ("ax.plot(costs)", "which model is which"),
        ("ax.plot(costs.values, label=costs.columns); ax.legend()", "not the thresholds"),
    ],
)
def test_a_misleading_figure_is_named(drawing, sentence):
    assert sentence in verdict("scanner_figure", COSTS + drawing).mistake


@pytest.mark.slow
def test_scaling_before_the_folds_is_named():
    leaky = "scanners[label][1:], StandardScaler().fit_transform(X_scan)"
    assert "leaks" in verdict_after("scanner_scores", "scanners[label], X_scan", leaky).mistake


@pytest.mark.slow
def test_rounded_probabilities_are_not_taken_for_a_leak():
    assert verdict_after("scanner_scores", "y_scan, 5)", "y_scan, 5).round(3)")


@pytest.mark.slow
def test_the_mean_of_the_letters_is_not_the_overall_cost():
    source = OTHER_WAYS["scanner_report"].replace('last[["flagged", "cost"]]', "scanner_report")
    assert "mean of the 26 letters" in verdict("scanner_report", source).mistake
