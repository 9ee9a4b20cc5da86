"""The Spemann classifier, beside the same rules on densities from SciPy's gaussian_kde."""

from collections.abc import Iterator

import numpy as np
from scipy.stats import gaussian_kde
from sklearn.model_selection import train_test_split

from benchmarks.race import Race
from labkit.arrays import Floats, Ints, Labels
from labkit.datasets import load_iris, load_letters
from labkit.models.kernel_density import bandwidths
from labkit.models.organizers import principal_axes
from labkit.models.spemann import SpemannClassifier, decide, dispersion_weights

Problem = tuple[Floats, Labels, Floats]  # training rows, their classes, and rows to classify


def scipy_logs(rows: Floats, queries: Floats, least_spread: float = 0) -> Floats:
    """Factors x queries, by the quicker `pdf` wherever it does not underflow."""
    logs = np.empty(queries.T.shape)
    for j, width in enumerate(bandwidths(rows, least_spread)):
        density = gaussian_kde(rows[:, j], width / rows[:, j].std(ddof=1))
        with np.errstate(divide="ignore"):
            logs[j] = np.log(density.pdf(queries[:, j]))
        if (tiny := logs[j] < -700).any():
            logs[j, tiny] = density.logpdf(queries[tiny, j])
    return logs


def scipy_vote(groups: list[Floats], queries: Floats, ranks: Floats) -> Ints:
    X = np.vstack(groups)
    shift, ranges = np.minimum(X.min(axis=0), 0), np.ptp(X, axis=0)
    scores = [
        scipy_logs(rows, queries) + np.log(dispersion_weights(rows - shift, ranges))[:, None]
        for rows in groups
    ]
    return decide(np.argmax(scores, axis=0).T, ranks)


def scipy_evidence(groups: list[Floats], queries: Floats, aligned: bool) -> Ints:
    variances = [rows.var(axis=0) for rows in groups]
    units = np.sqrt(np.average(variances, axis=0, weights=list(map(len, groups))))
    scores = []
    for group in groups:
        rows, points = ((each - group.mean(axis=0)) / units for each in (group, queries))
        axes = principal_axes(rows) if aligned else np.eye(len(units))
        scores.append(np.log(len(rows)) + scipy_logs(rows @ axes, points @ axes, 0.5).sum(axis=0))
    return np.argmax(scores, axis=0)


def race(name: str, problem: Problem, rule: str, target: float | None = None) -> Race:
    X, y, queries = problem
    classes = np.unique(y)
    ranks = SpemannClassifier().fit(X, y).ranks_  # given to the peer for nothing

    def peer() -> Labels:
        groups = [X[y == label] for label in classes]
        if rule == "vote":
            return classes[scipy_vote(groups, queries, ranks)]
        return classes[scipy_evidence(groups, queries, rule == "aligned")]

    # The vote is exact. The other rules read tables, which can tip the very closest calls.
    share = 1 if rule == "vote" else 0.998
    return Race(
        f"Spemann {rule}, {name}: {len(X):,} to train, {len(queries):,} to classify",
        lambda: SpemannClassifier(rule).fit(X, y).predict(queries),
        {"SciPy gaussian_kde": peer},
        agree=lambda ours, theirs: np.mean(ours == theirs) >= share,
        target=target,
    )


def split(X: Floats, y: Labels) -> Problem:
    rows, queries, labels, _ = train_test_split(X, y, train_size=0.7, stratify=y, random_state=0)
    return rows, labels, queries


def races() -> Iterator[Race]:
    letters, iris = (
        split(table.iloc[:, :-1].to_numpy(float), table.iloc[:, -1].to_numpy(str))
        for table in (load_letters(), load_iris())
    )
    rng = np.random.default_rng(0)
    noise = split(rng.normal(size=(20_000, 4)), rng.integers(3, size=20_000))
    # SciPy's time is rows x queries, so the larger table keeps few queries, which favours it.
    X, y, queries = letters
    larger = np.tile(X, (10, 1)) + rng.integers(-1, 2, (10 * len(X), 16))
    for rule in ("vote", "aligned"):
        yield race("letters", letters, rule, target=10)
        yield race("Iris", iris, rule)
        yield race("noise", noise, rule)
    yield race("10 x letters, jittered", (larger, np.tile(y, 10), queries[:100]), "aligned")
