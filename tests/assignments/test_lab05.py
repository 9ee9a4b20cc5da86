"""Lab 05's assignment: other sound ways pass, and errors of method are named."""

import pytest

from tests.assignments.working import (
    each_error_is_named,
    each_way_passes,
    passes,
    verdict,
)

pytestmark = pytest.mark.slow

OTHER_WAYS = {
    "task_table": """
def task_table(near, y, ks):
    table = {}
    for d in range(10):
        for k in ks:
            table[d, k] = quality_indexes(*confusion_counts(y == d, vote_for_digit(near, d, k)))
    return pd.DataFrame(table).T.rename_axis(["Digit", "K"])
""",
    "subsample_trial": """
def subsample_trial(X, y, X_new, y_new, size, ks, seed):
    rows = np.random.RandomState(seed).permutation(len(y))[:size]
    order = np.argsort(squared_distances(X_new, X[rows]), axis=1)
    return task_table(y[rows[order[:, :max(ks)]]], y_new, ks)
""",
    "size_results": """
size_results = pd.concat(
    {(n, r): subsample_trial(*pool, *held_out, n, (1, 3, 5, 9, 15), r)
     for r in range(11, 16) for n in (4000, 1000, 250)}, names=["size", "repeat"]).round(3)
""",
    "size_summary": """
wide = size_results.pivot_table("F1", ["k", "size"], "repeat")
size_summary = pd.DataFrame(
    {"mean": wide.mean(axis=1), "std": np.std(wide.values, axis=1), "median": wide.median(axis=1)})
""",
    "digit_summary": """
long = size_results.query("size == 250 and k == 5").melt(
    "digit", ["sensitivity", "precision"], "metric")
digit_summary = long.groupby(["metric", "digit"])["value"].describe().rename(
    columns={"25%": "low", "50%": "median", "75%": "high"})
""",
    "size_figure": """
size_figure, ax = plt.subplots()
for n in (250, 1000, 4000):
    _, k, mean, std, _ = size_summary[size_summary["size"] == n].values.T
    ax.plot(k, 100 * mean, label=n)
    ax.fill_between(k, 100 * (mean - std), 100 * (mean + std))
ax.set(xlabel="k", ylabel="F1 (%)")
plt.legend()
""",
}
ERRORS = [
    ("task_table", "truth == digit, said", "said, truth == digit", "wrong way round"),
    ("task_table", "digit, k)", "digit, 7)", "Every k has the same"),
    (
        "task_table",
        "vote_for_digit(neighbour_labels, digit, k)",
        "vote(neighbour_labels[:, :k]) == digit",
        "ten-class vote",
    ),
    ("subsample_trial", "replace=False", "replace=True", "drawn twice"),
    ("subsample_trial", "y[chosen][nearest]", "y[nearest]", "within the subsample"),
    ("subsample_trial", "default_rng(seed)", "default_rng(0)", "Every seed draws the same"),
    ("subsample_trial", "default_rng(seed)", "default_rng()", "same seed drew other rows"),
    (
        "subsample_trial",
        "model.kneighbors(X_new)",
        "[model.kneighbors(X_new) for k in ks][0]",
        "more than once",
    ),
    ("subsample_trial", "max(ks)", "ks[-1]", "`max(ks)` neighbours"),
    ("size_results", "seed=size + repeat", "seed=0", "one seed used"),
    ("size_results", "(pixels[2000:], digits[2000:])", "(pixels[:4000], digits[:4000])", "apart"),
    (
        "size_results",
        "(pixels[:2000], digits[:2000])",
        "(pixels[-99:], digits[-99:])",
        "not scores",
    ),
    ("size_summary", '"k", "repeat"]', '"k", "digit"]', "how much the digits differ"),
    ("digit_summary", ' & (size_results["k"] == 5)', "", "mixes trials"),
    ("size_figure", 'curve["std"], ', "", "does not show the spread"),
    ("size_figure", 'curve["k"]', "range(5)", "do not stand at k"),
    ("detector_scores", "4000, [chosen_k]", "1000, [chosen_k]", "size of the subsample"),
    ("detector_scores", "[chosen_k]", "[1, 3]", "choosing on the test images"),
    ("detector_scores", "*unseen, 4000, [chosen_k]", "*held_out, 4000, [15]", "best at"),
    ("detector_scores", "*unseen", "*held_out", "on the validation images"),
]

test_another_way_passes = each_way_passes(OTHER_WAYS)
test_an_error_is_named = each_error_is_named(ERRORS)


def test_a_subsample_may_come_from_train_test_split():
    source = """
from sklearn.model_selection import train_test_split
def subsample_trial(X, y, X_new, y_new, size, ks, seed):
    X, _, y, _ = train_test_split(X, y, train_size=size, random_state=seed)
    return task_table(y[KNeighborsClassifier(max(ks)).fit(X, y).kneighbors(X_new)[1]], y_new, ks)
"""
    passes(verdict("subsample_trial", source))


def test_k_may_be_drawn_as_names():
    passes(verdict("size_figure", OTHER_WAYS["size_figure"].replace("(k, ", "(k.astype(str), ")))
