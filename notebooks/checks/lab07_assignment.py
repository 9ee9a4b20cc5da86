"""Lab 07's assignment: four linkages from the distance matrix, their clusters and their cost."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.random import Generator
from scipy.cluster.hierarchy import fcluster
from scipy.cluster.hierarchy import linkage as scipy_linkage
from scipy.spatial.distance import cdist
from sklearn.metrics import completeness_score, homogeneity_score, silhouette_score
from sklearn.preprocessing import scale

from labkit.arrays import Floats, Ints
from labkit.datasets import load_wine
from labkit.exercises.exercise import Arguments, Exercise
from labkit.exercises.figures import labelled_axes, shows
from labkit.exercises.reference import right
from labkit.exercises.task import Task, Work, require
from labkit.exercises.tidy import tidy

from .panels import captions
from .summaries import agree

LINKAGES = ["single", "complete", "average", "ward"]


def _merge_cases(rng: Generator) -> Iterator[Arguments]:
    for n, pair in [(4, (0, 2)), (6, (1, 4))]:
        for linkage in LINKAGES:
            points = rng.uniform(1, 9, (n, 2))
            points[pair[1]] = points[pair[0]] + 0.3
            yield cdist(points, points).round(2), rng.permutation(n) + 1, *pair, linkage


def _in_place_of_i(D: Floats, sizes: Ints, i: int, j: int, linkage: str) -> Floats:
    order = np.insert(np.arange(len(D) - 2), i, len(D) - 2)
    return right.merged_distances(D, sizes, i, j, linkage)[np.ix_(order, order)]


def _swapped(D: Floats, sizes: Ints, i: int, j: int, linkage: str) -> Floats:
    other = {"single": "complete", "complete": "single"}.get(linkage, linkage)
    return right.merged_distances(D, sizes, i, j, other)


def _row_only(*arguments: Any) -> Floats:
    merged = right.merged_distances(*arguments)
    merged[:, -1] = 0
    return merged


def _unweighted_average(D: Floats, sizes: Ints, i: int, j: int, linkage: str) -> Floats:
    sizes = np.ones_like(sizes) if linkage == "average" else sizes
    return right.merged_distances(D, sizes, i, j, linkage)


def _ward_without_root(D: Floats, sizes: Ints, i: int, j: int, linkage: str) -> Floats:
    merged = right.merged_distances(D, sizes, i, j, linkage)
    if linkage == "ward":
        merged[-1] = merged[:, -1] = merged[-1] ** 2
    return merged


MERGED_DISTANCES = Exercise(
    "merged_distances",
    cases=_merge_cases,
    hints=[
        "First find the new distances, one for each other cluster. Then build the matrix.",
        "The nearest pair of points comes from i or from j, so single linkage takes the smaller of "
        "the two old distances. For average linkage, cluster i supplies `sizes[i]` of every "
        "`sizes[i] + sizes[j]` pairs.",
        "With `others = np.delete(np.arange(len(D)), [i, j])`, the old distances are "
        "`D[i, others]` and `D[j, others]`. Copy `D[others][:, others]` into the top left of a "
        "matrix of zeros, and put the new vector in its last row and last column.",
    ],
    mistakes={
        "For average linkage you take the plain mean of the two old distances. A larger cluster "
        "has more pairs of points, so weight by the sizes.": _unweighted_average,
        "Single and complete are swapped: single linkage takes the smaller distance.": _swapped,
        "The merged cluster takes the place of cluster i. It should come last.": _in_place_of_i,
        "The new distances are in the last row, but not in the last column.": _row_only,
        "Ward's distances are squared: the square root is missing.": _ward_without_root,
    },
    edge_cases={
        "only two clusters are left": (np.array([[0, 2.0], [2, 0]]), np.array([1, 3]), 0, 1, "ward")
    },
)


def _label_cases(rng: Generator) -> Iterator[Arguments]:
    yield np.array([[1.0], [8], [2], [4.5], [9.2]]), 2, "single"
    for n, k in [(14, 3), (22, 4), (25, 6)]:
        for linkage in LINKAGES:
            yield rng.uniform(1, 9, (n, 2)), k, linkage


def _by_first_appearance(labels: Any) -> Ints:
    """Any numbering from 0 is right. Other results are shown as they are."""
    labels = np.asarray(labels)
    codes, levels = pd.factorize(labels)
    return codes if sorted(levels) == list(range(len(levels))) else labels


def _all_sizes_one(X: Floats, k: int, linkage: str) -> Ints:
    D, members = cdist(X, X), [[row] for row in range(len(X))]
    while len(members) > k:
        i, j = right.nearest_pair(D)
        D = right.merged_distances(D, np.ones(len(D)), i, j, linkage)
        members = right.merge_members(members, i, j)
    return np.array([[row in each for each in members].index(True) for row in range(len(X))])


AGNES_LABELS = Exercise(
    "agnes_labels",
    cases=_label_cases,
    hints=[
        "It is the loop of your `agnes`, with a matrix and a list of members in place of centres.",
        "In each round: find the nearest pair, take the sizes from the members, and then update "
        "both the matrix and the members.",
        "At the end, start from `np.zeros(len(X), dtype=int)`, and for each "
        "`label, cluster in enumerate(members)` set `labels[cluster] = label`.",
    ],
    mistakes={
        "Every cluster counts as a single point, so average and Ward's linkage go wrong. Take the "
        "sizes from the members again before each merge.": _all_sizes_one,
        "You stop one merge early, with k + 1 clusters.": (
            lambda X, k, linkage: right.agnes_labels(X, k + 1, linkage)
        ),
        "You make one merge too many, and end with k - 1 clusters.": (
            lambda X, k, linkage: right.agnes_labels(X, k - 1, linkage)
        ),
    },
    view=_by_first_appearance,
)


@cache
def _wine_scores(standardised: bool) -> pd.DataFrame:
    wine, rows = load_wine(), {}
    X, y = wine.iloc[:, :-1].to_numpy(), wine.iloc[:, -1]
    X = scale(X) if standardised else X
    for linkage in LINKAGES:
        labels = fcluster(scipy_linkage(X, linkage), 3, "maxclust") - 1
        rows[linkage] = {
            "smallest": np.bincount(labels).min(),
            "homogeneity": homogeneity_score(y, labels),
            "completeness": completeness_score(y, labels),
            "silhouette": silhouette_score(X, labels),
        }
    return pd.DataFrame(rows).T


def _scores(work: Work) -> pd.DataFrame:
    columns = ["smallest", "homogeneity", "silhouette"]
    table = tidy(work["linkage_scores"], {"method": [*LINKAGES, "k-means"]}, columns)
    return table.set_index("method")


def _inspect_scores(work: Work) -> None:
    table, expected = _scores(work), _wine_scores(standardised=True)
    got = table.loc[LINKAGES]
    require(
        not agree(got["homogeneity"], _wine_scores(standardised=False)["homogeneity"]),
        "These are the clusters of the raw features, where proline decides nearly everything. "
        "Standardise them first.",
    )
    require(
        not agree(got["homogeneity"], expected["completeness"]),
        "The arguments of `homogeneity_score` are swapped: the true classes come first.",
    )
    for column in got:
        for linkage, value in got[column].items():
            require(
                agree(value, expected[column][linkage]),
                f"For {linkage} linkage, `{column}` is {value:.3g}, and should be "
                f"{expected[column][linkage]:.3g}. Is it found from the 13 standardised features, "
                "and that linkage's three clusters?",
            )
    smallest, homogeneity, silhouette = table.loc["k-means"]
    require(
        45 < smallest < 56 and 0.82 < homogeneity < 0.91 and 0.275 < silhouette < 0.295,
        "The row for k-means is not that of three clusters of the standardised wines, whose "
        "smallest has about 51 wines, with a homogeneity near 0.88 and a silhouette near 0.285.",
    )


LINKAGE_SCORES = Task(
    "linkage_scores",
    _inspect_scores,
    hints=[
        "First collect the five arrays of labels in a dict. Then score them all in one loop.",
        "`KMeans(3, random_state=0).fit_predict(wines)` gives the labels of k-means, and "
        "`np.bincount(labels)` the sizes of any clusters.",
        "Use `homogeneity_score(cultivar, labels)` and `silhouette_score(wines, labels)`.",
    ],
)


def _times(work: Work) -> Any:
    return tidy(work["agnes_times"], {"n": None, "repeat": None}, ["seconds"]).groupby("n")[
        "seconds"
    ]


def _inspect_times(work: Work) -> None:
    """Machines differ and get busy, so this asks only for what any honest timing shows."""
    times = _times(work)
    sizes, quickest = times.min().index.to_numpy(float), times.min().to_numpy()
    require(
        len(sizes) >= 4 and np.allclose(sizes[1:], 2 * sizes[:-1]),
        "It needs at least four values of `n`, each twice the one before.",
    )
    require((times.size() >= 3).all(), "It needs three timings of each size.")
    require(
        quickest.min() > 0, "A time is not above 0. Subtract the start from the end, unrounded."
    )
    require(
        times.nunique().max() > 1,
        "The repeats of each size have exactly the same time. Is each one timed separately?",
    )
    require(
        not all(
            each.is_monotonic_increasing and each.max() > 1.5 * each.min() for _, each in times
        ),
        "At every size, each repeat takes much longer than the one before. Do the times add up? "
        "Read the clock again just before each call.",
    )
    require(
        quickest[-1] > 3 * quickest[0],
        "The largest size takes hardly longer than the smallest. Are there `n` points in each run, "
        "and is the clock read just before and just after the call?",
    )


AGNES_TIMES = Task(
    "agnes_times",
    _inspect_times,
    hints=[
        "Start with small sizes, such as 25, 50, 100 and 200, and double them while it is quick.",
        "`rng.normal(size=(n, 13))` makes the points. Make them before you start the clock.",
        "`began = perf_counter()`, then the call, and then the time is `perf_counter() - began`.",
    ],
)


def _inspect_exponent(work: Work) -> None:
    got, times = float(work.value), _times(work)
    before, last = times.median().iloc[-2:]
    if agree(got, np.log2(last / before), 0.051):
        return
    require(
        not agree(got, last / before, 0.051),
        "That is the ratio of the two times. Doubling N multiplies the time by 2 to the power p, "
        "so take a logarithm.",
    )
    require(
        not agree(got, np.log(last / before), 0.051),
        "That is the change in log(time). A slope also divides by the change in log(N).",
    )
    require(
        False,
        f"It is {got:.2f}, but the two largest sizes in your `agnes_times` have median times of "
        f"{before:.3g} and {last:.3g} seconds, which give another exponent. Does it use those two "
        "medians alone? If you have timed them again, run this cell again too.",
    )


TIME_EXPONENT = Task(
    "time_exponent",
    _inspect_exponent,
    hints=[
        "The exponent is the slope of log(time) against log(N).",
        '`agnes_times.groupby("n")["seconds"].median()` has the times; `.iloc[-1]` is the last.',
        "Divide the log of the ratio of the last two times by that of the ratio of their sizes.",
    ],
)


def _require_named_rightly(ax: Axes, homogeneity: pd.Series) -> None:
    bars = [bar for bar in ax.patches if isinstance(bar, Rectangle)]
    for along, axis in enumerate([ax.xaxis, ax.yaxis]):
        for place, tick in zip(axis.get_ticklocs(), axis.get_ticklabels()):
            name = tick.get_text().lower()
            near = [bar for bar in bars if abs(bar.get_center()[along] - place) < 0.5]
            lengths = [bar.get_width() if along else bar.get_height() for bar in near]
            if lengths and name in homogeneity:
                require(
                    any(
                        agree(x / unit, homogeneity[name], 0.0051)
                        for x in lengths
                        for unit in (1, 100)
                    ),
                    f'The bar named "{name}" does not show that method\'s homogeneity. Are the '
                    "names in the same order as the numbers?",
                )


def _inspect_figure(work: Work) -> None:
    homogeneity, times = _scores(work)["homogeneity"], _times(work).median()
    require(
        shows(work.value, homogeneity),
        "It does not show the homogeneity of each method in your `linkage_scores`.",
    )
    panels = labelled_axes(work.value)
    for ax in panels:
        _require_named_rightly(ax, homogeneity)
    logarithmic = [ax for ax in panels if ax.get_xscale() == ax.get_yscale() == "log"]
    require(logarithmic, "No panel has both axes logarithmic. `ax.loglog` draws such a plot.")
    require(
        shows(work.value, times) or shows(work.value, 1000 * times),  # seconds or milliseconds
        "It does not show the median time for each size in your `agnes_times`.",
    )
    # Any number will do: one that was typed in is out of date whenever the timings run again.
    require(
        any(letter.isdigit() for ax in logarithmic for letter in captions(ax)),
        'The title does not give your exponent. Try `title=f"p = {time_exponent:.1f}"`.',
    )


AGNES_FIGURE = Task(
    "agnes_figure",
    _inspect_figure,
    hints=[
        "Bars suit the five methods, and a line with markers suits the times.",
        '`axes[0].bar(names, heights)` and `axes[1].loglog(sizes, times, "o-")` draw them.',
        "Finish each panel with `.set(xlabel=..., ylabel=...)`; `title` goes there too.",
    ],
)
