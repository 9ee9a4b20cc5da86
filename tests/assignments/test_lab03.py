"""Lab 03's assignment: other sound ways pass, and errors of method are named."""

import pytest

from tests.assignments.working import (
    each_error_is_named,
    each_way_passes,
    passes,
    verdict_after,
)

pytestmark = pytest.mark.slow

OTHER_WAYS = {
    "encode_columns": """
def encode_columns(table):
    coded = table.apply(lambda column: column.astype("category").cat.codes + 1)
    return coded.to_numpy(), list(table.nunique())[:-1]
""",
    "weather_predictions": """
order = np.random.default_rng(5).permutation(14)
answers = naive_bayes(day_codes[order[:10]], day_codes[order[10:]], day_levels, 1)[0]
weather_predictions = [
    {"day": day, "predicted": ["no", "yes"][code - 1], "target": days["play"][day]}
    for day, code in zip(order[10:], answers)
]
""",
    "titanic_smoothing": """
rng = np.random.default_rng(7)
draws = [rng.choice(ship, 212, replace=False) for _ in range(30)]
def trial(a, repeat):
    people = draws[repeat]
    return {"error_rate": naive_bayes(people[:12], people[12:], ship_levels, a)[2]}
titanic_smoothing = run_trials(trial, a=[0, 0.1, 1, 10, 100], repeat=range(30))
""",
    "gaussian_log_scores": """
def gaussian_log_scores(train, targets, test):
    def score(row, own):
        terms = [gaussian_log_density(x, np.mean(c), np.var(c)) for x, c in zip(row, own.T)]
        return sum(terms) + np.log(len(own) / len(train))
    return [[score(row, train[targets == c]) for c in sorted(set(targets))] for row in test]
""",
    "wine_bayes": """
classes = np.unique(cultivars, return_inverse=True)[1] + 1
def trial(method, repeat):
    A, B, a, b = train_test_split(
        measures, classes, test_size=0.3, stratify=classes, random_state=repeat
    )
    if method == "gaussian":
        return {"accuracy": np.mean(gaussian_log_scores(A, a, B).argmax(axis=1) + 1 == b)}
    cuts = getattr(np, method)(A, axis=0)
    train, test = np.c_[binarise(A, cuts) + 1, a], np.c_[binarise(B, cuts) + 1, b]
    return {"accuracy": 1 - naive_bayes(train, test, [2] * 13, 1)[2]}
wine_bayes = run_trials(trial, method=["gaussian", "mean", "median"], repeat=range(20))
""",
    "bayes_figure": """
bayes_figure, axes = plt.subplots(2)
for ax, summary in zip(axes, [by_a, by_method]):
    (100 * summary).plot.bar(y="mean", yerr="std", ax=ax, ylabel="per cent")
""",
}
ERRORS = [
    ("encode_columns", "axis=0)[:-1]", "axis=0)", "counts the class too"),
    ("weather_predictions", "day_codes[ten]", "day_codes", "all 14 days"),
    ("weather_predictions", '"day": four', '"day": range(4)', "number of the row"),
    ("titanic_smoothing", "random_state=repeat", "random_state=0", "one split reused"),
    ("titanic_smoothing", "(few, others,", "(few, few,", "on the training rows"),
    ("titanic_smoothing", "(few, others,", "(others, others,", "lower than 12"),
    ("titanic_smoothing", '"error_rate": wrong', '"error_rate": 1 - wrong', "accuracies"),
    ("gaussian_log_scores", "own.var", "own.std", "standard deviation where"),
    ("gaussian_log_scores", "np.log(prior) + ", "", "prior is missing"),
    ("wine_bayes", "X_fit.mean(axis=0)", "measures.mean(axis=0)", "leak"),
    ("wine_bayes", "(X_new, cuts)", "(X_new, X_new.mean(axis=0))", "thresholds of their own"),
    ("wine_bayes", "random_state=repeat", "random_state=0", "one split reused"),
    ("bayes_figure", 'by_a["std"]', 'by_a["mean"].std()', "taken over the repeats"),
    ("wine_bayes", "X_fit.mean(axis=0)", "np.full(13, X_fit.mean())", "one threshold"),
    ("bayes_figure", ', by_method["std"]', "", "missing or far too short"),
    (
        "bayes_figure",
        'left.errorbar([f"{a:g}" for a in by_a.index]',
        'left.set(xscale="log")\nleft.errorbar(by_a.index',
        "no place for 0",
    ),
]

test_another_way_passes = each_way_passes(OTHER_WAYS)
test_an_error_is_named = each_error_is_named(ERRORS)


def test_a_logarithmic_axis_passes_if_zero_is_given_a_place():
    old = 'left.errorbar([f"{a:g}" for a in by_a.index]'
    new = 'left.set(xscale="log")\nleft.axhline(0.32)\nleft.errorbar([0.01, *by_a.index[1:]]'
    passes(verdict_after("bayes_figure", old, new))
