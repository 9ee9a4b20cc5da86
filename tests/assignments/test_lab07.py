"""Lab 07's assignment: other sound ways pass, and errors of method are named."""

import pytest

from tests.assignments.working import (
    each_error_is_named,
    each_way_passes,
    verdict,
)

pytestmark = pytest.mark.slow

OTHER_WAYS = {
    "merged_distances": """
def merged_distances(D, sizes, i, j, linkage):
    keep = [m for m in range(len(D)) if m != i and m != j]
    a, b, new = sizes[i], sizes[j], []
    for m in keep:
        p, q, c = D[i][m], D[j][m], sizes[m]
        if linkage == "ward":
            new.append((((a + c) * p * p + (b + c) * q * q - c * D[i][j]**2) / (a + b + c)) ** 0.5)
        else:
            rules = {"single": min(p, q), "complete": max(p, q)}
            new.append(rules.get(linkage, (a * p + b * q) / (a + b)))
    return [[D[m][n] for n in keep] + [far] for m, far in zip(keep, new)] + [new + [0]]
""",
    "agnes_labels": """
def agnes_labels(X, k, linkage):
    D, owner, names = distance_matrix(X), np.arange(len(X)), list(range(len(X)))
    for _ in range(len(X) - k):
        i, j = nearest_pair(D)
        D = merged_distances(D, np.bincount(owner)[names], i, j, linkage)
        gone, kept = names.pop(j), names.pop(i)
        owner[owner == gone] = kept
        names.append(kept)
    return list(np.unique(owner, return_inverse=True)[1])
""",
    "linkage_scores": """
linkage_scores = pd.DataFrame({
    name: {"Smallest": pd.Series(labels).value_counts().min(),
           "Homogeneity": homogeneity_score(cultivar, labels),
           "Silhouette": silhouette_score(wines, labels)}
    for name, labels in found.items()}).T.rename_axis("method").round(3)
""",
    "time_exponent": """
last = agnes_times.groupby("n")["seconds"].median().tail(2)
time_exponent = round(np.polyfit(np.log10(last.index), np.log10(last), 1)[0], 1)
""",
    "agnes_figure": """
agnes_figure, (top, bottom) = plt.subplots(2)
linkage_scores.plot.barh("method", "homogeneity", ax=top, xlabel="homogeneity")
bottom.scatter(median_times.index, 1000 * median_times)
bottom.set(xscale="log", yscale="log", xlabel="N", ylabel="milliseconds")
agnes_figure.suptitle(f"p = {time_exponent:.2f}")
""",
}
ERRORS = [
    ("merged_distances", "(n_i * to_i + n_j * to_j) / (n_i + n_j)", "(to_i + to_j) / 2", "plain"),
    ("merged_distances", " = merged[:-1, -1] = ", " = ", "not in the last column"),
    ("merged_distances", "np.sqrt(", "(", "square root"),
    ("agnes_labels", "len(cluster) for", "1 for", "single point"),
    ("agnes_labels", "> k:", ">= k:", "one merge too many"),
    ("linkage_scores", "StandardScaler().fit_transform(", "np.array(", "Standardise"),
    ("linkage_scores", "(cultivar, groups)", "(groups, cultivar)", "swapped"),
    ("linkage_scores", "(wines, groups)", "(wines, cultivar)", "`silhouette` is"),
    ("agnes_times", "[75, 150, 300, 600]", "[10, 20, 30, 40]", "twice the one before"),
    ("time_exponent", " / np.log(2)", "", "also divides"),
    ("time_exponent", "np.log(", "(lambda x: 1 if x == 2 else x)(", "ratio of the two times"),
    ("agnes_figure", "loglog", "plot", "logarithmic"),
    ("agnes_figure", ": {time_exponent:.1f}", "", "does not give your exponent"),
    ("agnes_figure", 'linkage_scores["method"]', 'sorted(linkage_scores["method"])', "same order"),
]

test_another_way_passes = each_way_passes(OTHER_WAYS)
test_an_error_is_named = each_error_is_named(ERRORS)


@pytest.mark.parametrize(("seconds", "passes"), [("seconds", True), ("seconds.cumsum()", False)])
def test_a_clock_that_is_never_restarted_is_noticed(seconds, passes):
    source = f"""
n = np.repeat([50, 100, 200, 400], 3)
seconds = (n / 400) ** 2.5 * np.tile([1, 1.05, 1.1], 4)
agnes_times = pd.DataFrame(dict(n=n, repeat=[0, 1, 2] * 4, seconds={seconds}))
"""
    result = verdict("agnes_times", source)
    assert result if passes else "add up" in result.mistake
