"""Lab 06's assignment: starts, restarts and the choice of k, on Wine."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from labkit.arrays import Floats
from labkit.exercises.exercise import Arguments, Exercise
from labkit.exercises.figures import labelled_axes, shows
from labkit.exercises.reference import right
from labkit.exercises.task import Task, Work, require
from labkit.exercises.tidy import tidy

from .panels import dots
from .summaries import agree, is_spread_of

KINDS, REPEATS = ["box", "points", "k-means++"], 30
# On the standardised wines, from many restarts.
LOWEST_INERTIA = {2: 1658.7, 3: 1277.9, 4: 1175.2, 5: 1101.4, 6: 1039.0, 7: 978.0, 8: 926.0}
DRAWS = 300


def _draws(work: Work, X: Floats, k: int, kind: str) -> Floats:
    """Many starts. Each call gets a copy of its generator, so each needs one of its own."""
    starts = [np.asarray(work.run(X, k, kind, rng), float) for rng in work.rng.spawn(DRAWS)]
    require(
        all(start.shape == (k, X.shape[1]) for start in starts),
        f'With "{kind}", k = {k} and {X.shape[1]} features, it should return shape '
        f"{(k, X.shape[1])}, and it returned {starts[0].shape}.",
    )
    require(
        np.ptp(starts, axis=0).any(),
        f'With "{kind}" it returns the same centres every time. Draw from the `rng` that is given.',
    )
    again = [work.run(X, k, kind, np.random.default_rng(seed // 2)) for seed in range(8)]
    require(
        np.array_equal(again[::2], again[1::2]),
        f'With "{kind}", two equal generators give different centres, so a run cannot be repeated. '
        "Draw every random number from `rng`.",
    )
    return np.array(starts)


def _rows_drawn(work: Work, X: Floats, k: int, kind: str) -> Any:
    matches: Any = np.isclose(_draws(work, X, k, kind)[:, :, None], X).all(axis=3)
    require(matches.any(axis=2).all(), f'With "{kind}", a centre is not one of the rows of `X`.')
    rows = matches.argmax(axis=2)
    require(
        all(len(set(start)) == k for start in rows),
        f'With "{kind}", it sometimes picks the same row twice, so that a cluster starts empty.',
    )
    return rows


def _inspect_starts(work: Work) -> None:
    X = np.array([[1.0, 50], [2, 80], [4, 60], [3, 55], [1.5, 70]])
    shares = (_draws(work, X, 3, "box") - X.min(axis=0)) / np.ptp(X, axis=0)
    require(
        shares.min() >= 0 and shares.max() <= 1,
        'With "box", a centre lies outside the box. Has each feature its own minimum and maximum?',
    )
    columns = shares.reshape(DRAWS, -1)
    require(
        abs(columns.mean(axis=0) - 0.5).max() < 0.1
        and len(np.unique(columns[:, 0])) > DRAWS / 2
        and abs(np.corrcoef(columns.T) - np.eye(6)).max() < 0.4,
        'With "box", the centres do not fill the box evenly. Is each coordinate drawn on its own?',
    )
    counts = np.bincount(_rows_drawn(work, X, 3, "points").ravel(), minlength=len(X))
    require(
        abs(counts / DRAWS - 0.6).max() < 0.17,
        'With "points", some rows are picked far more often than others.',
    )

    # Three tight pairs, far apart: k-means++ takes one row from each, nearly always.
    pairs = np.array([[0, 0], [0, 0.01], [10, 0], [10, 0.01], [40, 5], [40, 5.01]])
    rows = _rows_drawn(work, pairs, 3, "k-means++")
    require(
        np.mean([len(set(start // 2)) == 3 for start in rows]) > 0.97,
        'With "k-means++", two centres often start in one tight group. Are the probabilities '
        "computed again for each centre, from all the centres so far?",
    )
    line = np.array([[0.0, 1], [1, 1], [2, 1], [3, 1], [4, 1]])
    rows = _rows_drawn(work, line, 2, "k-means++")
    require(
        np.bincount(rows.ravel(), minlength=5).max() < DRAWS,
        'With "k-means++", one row is a centre every time. Is the first centre picked at random?',
    )
    farthest = np.mean([abs(a - b) == max(a, 4 - a) for a, b in rows])  # 0.62 by the right rule
    require(
        farthest < 0.95,
        'With "k-means++", the next centre is always the farthest row. Draw it at random, with the '
        "probabilities of `next_centre_odds`.",
    )


STARTING_CENTRES = Task(
    "starting_centres",
    _inspect_starts,
    hints=[
        "Write an `if` for each kind. A generator has `uniform`, `choice` and `integers`.",
        "`rng.uniform(low, high, (k, d))` takes a vector of d lows and one of d highs. "
        "`rng.choice(len(X), k, replace=False)` gives k different row numbers.",
        "For k-means++, keep a list `chosen` of row numbers, starting with one at random. While it "
        "is too short, append `rng.choice(len(X), p=next_centre_odds(X, X[chosen]))`.",
    ],
    forbids=["choose_centres", "kmeans_plusplus", "KMeans"],
)


def _restart_cases(rng: Generator) -> Iterator[Arguments]:
    """Three groups in a row. The only start that finds them is neither first nor last."""
    for size, d in [(2, 1), (5, 2), (7, 3)]:
        places = np.repeat([10.0, 30, 42], size)[:, None]
        X = (places + rng.uniform(0, 2, (3 * size, d))).round(2)
        X[:2, 0] = 9, 13
        poor, good = X[[0, 1, size]], X[[0, size, -1]] - 3
        yield X, [poor, good, X[[0, 1, -1]], poor[::-1]]


def _in_order_of_centres(result: Any) -> tuple[Any, Floats]:
    labels, centres = map(np.asarray, result)
    order = np.argsort(centres[:, 0])
    return np.argsort(order)[labels], centres[order]


BEST_OF_STARTS = Exercise(
    "best_of_starts",
    cases=_restart_cases,
    hints=[
        "Your `kmeans` does one run, and your `inertia` scores it.",
        "Keep the best result so far and its inertia, which can begin as `np.inf`.",
        "For each start: `labels, centres = kmeans(X, start)`. If `inertia(X, labels, centres)` is "
        "below the lowest so far, keep both. Return after the loop.",
    ],
    mistakes={
        "You return a run that ended in a poor local minimum, though another start does better. "
        "Do you keep the lowest inertia, update it in the loop, and return only after the last "
        "start?": lambda X, starts: right.kmeans(X, starts[0]),
    },
    parts=("labels", "centres"),
    view=_in_order_of_centres,
    indices=True,
)


def _require_standardised(inertia: float, k: int, reach: float = 1.08) -> None:
    require(
        inertia < 100 * LOWEST_INERTIA[k],
        f"An inertia of {inertia:,.0f} is on the scale of the raw features, where proline decides "
        "nearly everything. Standardise them first.",
    )
    require(
        0.98 < inertia / LOWEST_INERTIA[k] < reach,
        f"Its lowest inertia at k = {k} is {inertia:,.1f}, where good runs end near "
        f"{LOWEST_INERTIA[k]:,.0f}. Are all 13 features standardised, without the cultivar, and is "
        "the inertia that of the final centres?",
    )


def _trials(work: Work) -> pd.DataFrame:
    keys: dict[str, Any] = {"k": [3, 8], "kind": KINDS, "repeat": None}
    return tidy(work["start_trials"], keys, ["empty", "inertia", "homogeneity"])


def _inspect_trials(work: Work) -> None:
    table = _trials(work)
    runs = table.groupby(["k", "kind"])
    require(
        runs.ngroups == 6 and (runs.size() == REPEATS).all(),
        f"It has {len(table)} rows. 2 values of k, 3 kinds and 30 repeats make 180.",
    )
    # At k = 3 most runs end within 0.2% of the lowest. The cultivar as a feature adds 0.6%.
    for k, reach in [(3, 1.003), (8, 1.08)]:
        _require_standardised(table["inertia"][table["k"] == k].min(), k, reach)
    require(
        runs["inertia"].nunique()[8].min() > 1,
        "All the repeats of one kind end with the same inertia. Is one start, or one seed, used "
        "for them all? Make the generator once, outside the loops.",
    )
    require(
        pd.DataFrame(work.value).dtypes.get("empty") != np.dtype(bool),
        "`empty` holds True and False. It should count the clusters that end with no wines.",
    )
    lost = runs["empty"].agg(np.count_nonzero)[8]
    require(
        lost["box"] > 3 and lost["points"] < 10,
        f'At k = 8, `empty` is above 0 in {lost["box"]:.0f} runs of "box" and {lost["points"]:.0f} '
        'of "points". About 19 and 0 are usual. Does it count the clusters with no wines, and is '
        "each run made from a single start?",
    )
    homogeneity = table.groupby("k")["homogeneity"].median()
    require(
        homogeneity.between(0.78, 0.93).all(),
        f"The median homogeneity is {homogeneity[3]:.2f} at k = 3 and {homogeneity[8]:.2f} at "
        "k = 8; both should be near 0.87. `homogeneity_score` takes the true classes first.",
    )


START_TRIALS = Task(
    "start_trials",
    _inspect_trials,
    hints=[
        "Use three loops, and append a dict to a list for each run.",
        "Make one generator before the loops, so that every call draws a new start.",
        "`k - len(set(labels))` counts the empty clusters, and "
        "`homogeneity_score(cultivar, labels)` scores the run.",
    ],
)


def _inspect_summary(work: Work) -> None:
    columns = ["lost", "mean_inertia", "std_inertia", "mean_homogeneity"]
    got = tidy(work.value, {"k": [3, 8], "kind": KINDS}, columns)
    runs = _trials(work).groupby(["k", "kind"])
    if not agree(got["lost"], runs["empty"].agg(np.count_nonzero)):
        require(
            not agree(got["lost"], runs["empty"].sum()),
            "`lost` counts empty clusters. It should count runs: one that loses two is one run.",
        )
        require(False, "`lost` is not the number of runs in `start_trials` with `empty` above 0.")
    for name, slack in [("inertia", 0.051), ("homogeneity", 0.0051)]:
        require(
            agree(got[f"mean_{name}"], runs[name].mean(), slack),
            f"`mean_{name}` is not the mean over the repeats of your `start_trials`.",
        )
    require(
        is_spread_of(got["std_inertia"], runs["inertia"], 0.051),
        "`std_inertia` is not the standard deviation over the 30 repeats of each k and kind.",
    )


START_SUMMARY = Task(
    "start_summary",
    _inspect_summary,
    hints=[
        'Begin with `start_trials.groupby(["k", "kind"])`.',
        '`.agg(mean_inertia=("inertia", "mean"), ...)` makes a named column for each summary.',
        'For `lost`, use `("empty", np.count_nonzero)`.',
    ],
)


def _counts(work: Work) -> pd.DataFrame:
    return tidy(work["cluster_counts"], {"k": list(LOWEST_INERTIA)}, ["inertia", "silhouette"])


def _inspect_counts(work: Work) -> None:
    table = _counts(work).set_index("k")
    for k, inertia in table["inertia"].items():
        _require_standardised(inertia, k)
    require(
        (table["inertia"] / pd.Series(LOWEST_INERTIA)).loc[5:].mean() < 1.03,
        "From k = 5 on, its inertias are higher than the best of ten starts gives. Are there ten "
        "different starts for each k, and is the lowest kept?",
    )
    silhouette = table["silhouette"]
    require(
        silhouette.nunique() > 1 and 0.275 < silhouette[3] < 0.295,
        f"Its silhouette at k = 3 is {silhouette[3]:.3f}, and should be near 0.285 and change with "
        "k. Is it computed from the standardised features and the labels of that run?",
    )


CLUSTER_COUNTS = Task(
    "cluster_counts",
    _inspect_counts,
    hints=[
        "Parts 1 and 2 do the work: make a list of ten starts, and keep the best.",
        '`[starting_centres(wines, k, "k-means++", rng) for _ in range(10)]` is such a list.',
        "Score the best run with `inertia(wines, labels, centres)` and "
        "`silhouette_score(wines, labels)`.",
    ],
)


def _require_grouped(drawn: pd.DataFrame, trials: pd.DataFrame) -> None:
    """If these dots are the runs, the kinds must differ in their place or their style."""
    for along, across in [("y", "x"), ("x", "y")]:
        hits = np.isclose(trials[["inertia"]], drawn[along].to_numpy(float), rtol=1e-6)
        if not hits[trials["k"] == 8].any(axis=1).all():
            continue
        require(
            not hits[trials["k"] == 3].any(axis=1).all(),
            "The runs at k = 3 are drawn among those at k = 8. Inertias can be compared only at "
            "the same k, so keep just the rows with k = 8.",
        )
        kinds = [drawn[hits[(trials["k"] == 8) & (trials["kind"] == k)].any(axis=0)] for k in KINDS]
        require(
            len({(kind[across].median(), frozenset(kind["style"])) for kind in kinds}) > 1,
            "The three kinds of start cannot be told apart. Give each its own place on the axis, "
            "or its own colour.",
        )


def _inspect_figure(work: Work) -> None:
    trials, counts = _trials(work), _counts(work)
    at_8 = trials[trials["k"] == 8]
    quartiles = at_8.groupby("kind")["inertia"].quantile([0.25, 0.5, 0.75])
    require(
        shows(work.value, at_8["inertia"]) or shows(work.value, quartiles),
        "It does not show the inertia of each run at k = 8 in your `start_trials`. Draw a dot for "
        "each run, or a box plot for each kind.",
    )
    for ax in labelled_axes(work.value):
        _require_grouped(dots(ax), trials)
    for name in ("inertia", "silhouette"):
        require(
            shows(work.value, counts[name]),
            f"It does not show the {name} for each k in your `cluster_counts`.",
        )


KMEANS_FIGURE = Task(
    "kmeans_figure",
    _inspect_figure,
    hints=[
        "Draw on `axes[0]`, `axes[1]` and `axes[2]` in turn.",
        'matplotlib accepts names as x values: `axes[0].plot(runs["kind"], runs["inertia"], "o")`.',
        '`runs = start_trials[start_trials["k"] == 8]`. Label each panel with '
        "`.set(xlabel=..., ylabel=...)`.",
    ],
)
