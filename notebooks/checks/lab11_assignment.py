"""Lab 11's assignment: a vectorised vote in one call, and better weights for it."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.random import Generator
from sklearn.model_selection import train_test_split

from labkit.arrays import Floats, Ints, Labels
from labkit.datasets import load_letters
from labkit.exercises.calling import call
from labkit.exercises.cases import numbers
from labkit.exercises.comparing import has_parts, same
from labkit.exercises.earlier import replaced
from labkit.exercises.exercise import Arguments, Exercise
from labkit.exercises.figures import labelled_axes, shows
from labkit.exercises.reference import right
from labkit.exercises.task import Task, Work, require
from labkit.exercises.tidy import tidy
from labkit.models.spemann import SpemannClassifier

FORBIDDEN = ["SpemannClassifier"]
DESIGNS = ["published", "uniform", "mine"]
TO_BEAT = 0.23


def _inspect_cube(work: Work) -> None:
    y = work.rng.permutation(np.repeat(["oak", "ash", "elm"], [6, 9, 7]))
    X, samples = work.rng.uniform(1, 9, (22, 4)), numbers(work.rng, 5, 4)
    samples[3] = samples[0]
    cube, expected = np.asarray(work.run(X, y, samples)), right.density_cube(X, y, samples)
    require(
        cube.shape == (5, 4, 3),
        f"For 5 samples, 4 factors and 3 classes, its shape should be (5, 4, 3), not {cube.shape}.",
    )
    if not same(cube, expected):
        require(
            not same(np.sort(cube, axis=2), np.sort(expected, axis=2)),
            "The densities are right, but the classes are not in sorted order. Use `np.unique(y)`.",
        )
        require(
            not same(np.sort(cube, axis=0), np.sort(expected, axis=0)),
            "The densities are right, but not in the order of the samples.",
        )
        require(
            np.ptp(cube, axis=2).any(),
            "Every class has the same densities. Does each gradient use only its class's rows?",
        )
        require(
            False,
            f"`cube[0, 0, 0]` is {cube[0, 0, 0]:.4f} where {expected[0, 0, 0]:.4f} is due, or "
            "other entries differ. Do both the kernels and the bandwidth come from one class's "
            "training values of one factor?",
        )
    few, many = (call(work.value, (X, y, np.tile(samples, (n, 1)))).watch.lines for n in (1, 20))
    require(
        many < 1.5 * few,
        f"The densities are right, but with the same samples 20 times over it runs {many:,} lines "
        f"of Python in place of {few:,}. Is there a loop over the samples, here or in your "
        "`kernel_density`? Give that each different value once.",
    )


DENSITY_CUBE = Task(
    "density_cube",
    _inspect_cube,
    hints=[
        "Make an empty array of the right shape. For each factor j and class k, one call of "
        "`kernel_density` fills all of `cube[:, j, k]`.",
        "That gradient's training values are `X[y == label, j]`. They give the kernels, and also "
        "the bandwidth.",
        "With `values, where = np.unique(samples[:, j], return_inverse=True)`, find the heights at "
        "`values` only. Then `np.array(heights)[where]` has one for every sample.",
    ],
    forbids=FORBIDDEN,
)


def _ballots(rng: Generator) -> Iterator[Arguments]:
    for n, factors, classes in [(2, 3, 2), (30, 4, 3), (40, 5, 7)]:
        ranks = np.roll(np.sort(rng.uniform(0.1, 0.9, factors)), -1).round(3)
        cube = rng.uniform(0.1, 1, (n, factors, classes)).round(3)
        yield cube, numbers(rng, factors, classes, low=2, high=4), ranks


def _tallies(cube: Floats, weights: Floats) -> Ints:
    return np.eye(cube.shape[2], dtype=int)[(cube * weights).argmax(axis=2)].sum(axis=1)


VOTE_ON_ALL = Exercise(
    "vote_on_all",
    cases=_ballots,
    hints=[
        "Make three arrays: the votes (samples × factors), the tallies (samples × classes), and "
        "whether each sample's first place is shared.",
        "`cube * weights` broadcasts as it is. For the tallies, compare `votes[:, :, None]` with "
        "`np.arange(n_classes)`, and sum over the factors.",
        "First place is shared where more than one tally equals `tallies.max(axis=1, "
        "keepdims=True)`. `np.where` then picks `votes[:, ranks.argmax()]` or the top tally.",
    ],
    mistakes={
        "A tie goes to the first of the tied classes. The highest-ranked factor should decide.": (
            lambda cube, weights, _: _tallies(cube, weights).argmax(axis=1)
        ),
        "The weights are not used. A factor votes for the highest density × weight.": (
            lambda cube, weights, ranks: right.vote_on_all(cube, np.ones_like(weights), ranks)
        ),
        "The lowest-ranked factor settles the ties. A rank is a score, so larger is better.": (
            lambda cube, weights, ranks: right.vote_on_all(cube, weights, -ranks)
        ),
        "The highest-ranked factor always decides. It should do so only when first place is "
        "shared.": lambda cube, weights, ranks: (cube * weights).argmax(axis=2)[:, ranks.argmax()],
        "You add up the factors' scores. In the published rule, each factor casts one vote.": (
            lambda cube, weights, _: (cube * weights).sum(axis=1).argmax(axis=1)
        ),
    },
    indices=True,
    loop_free=True,
)


def _classified(work: Work, X: Floats, y: Labels, share: float, seed: int) -> list[Labels]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "trees.csv")
        pd.DataFrame(X).add_prefix("factor ").assign(tree=y).to_csv(path, index=False)
        result = work.run(str(path), share, seed)
    require(has_parts(result, 2), "It should return two vectors: `truth, predicted`.")
    truth, predicted = map(np.asarray, result)
    require(
        truth.ndim == 1 and truth.shape == predicted.shape,
        f"`truth` has shape {truth.shape} and `predicted` {predicted.shape}. Each should be a "
        "vector, with a label for each test row.",
    )
    require(
        {*truth, *predicted} <= set(y),
        "Its results are not all labels from the file's last column. `vote_on_all` gives "
        "positions: do you turn them into labels?",
    )
    return [truth, predicted]


def _inspect_file(work: Work) -> None:
    sizes = {"oak": 60, "ash": 100, "elm": 40}
    y = np.repeat(list(sizes), list(sizes.values()))
    X = work.rng.uniform(1, 2, (200, 3)) + np.repeat([0, 3, 6], list(sizes.values()))[:, None]
    for share in (0.7, 0.4):
        truth, predicted = _classified(work, X, y, share, 0)
        counts = {name: int(np.sum(truth == name)) for name in sizes}
        require(
            all(abs(counts[name] - (1 - share) * size) < 1.5 for name, size in sizes.items()),
            f"From classes of {sizes} with a share of {share}, its test rows are {counts}. Does it "
            "train on that share of each class, and return the rest?",
        )
        require(
            np.mean(truth == predicted) > 0.9,
            f"It gets {np.mean(truth == predicted):.0%} right on classes that lie far apart. Are "
            "positions turned into labels in sorted order, and are both results in one order?",
        )

    # With few rows and many factors, a model that has seen a row knows it even in pure noise.
    y = np.repeat([f"tree {i:02}" for i in range(20)], 6)
    noise = work.rng.uniform(1, 2, (120, 41)) ** 4
    runs = [_classified(work, noise, y, 0.5, seed) for seed in (1, 2, 1)]
    accuracy = np.mean([truth == predicted for truth, predicted in runs[:2]])
    require(
        accuracy < 0.17,
        f"It gets {accuracy:.0%} right on pure noise, where guessing gets 5%. Do the gradients "
        "learn from the rows that they are tested on?",
    )
    require(
        not same(runs[0], runs[1]), "Two seeds give the same result. Does `seed` pick the rows?"
    )
    require(same(runs[0], runs[2]), "One seed gives two results. Does `seed` pick the rows?")
    _inspect_training_rows(work, noise, y)


def _inspect_training_rows(work: Work, table: Floats, labels: Labels) -> None:
    """Weights and ranks leak too little to show in a score, so watch what they are given."""

    def dispersion_weights(X: Floats, y: Labels) -> Any:
        require(
            len(X) < len(table),
            "`dispersion_weights` is given all the rows of the file, so the weights learn from the "
            "test rows too. Split first.",
        )
        return own["dispersion_weights"](X, y)

    def factor_ranks(modes: Floats, ranges: Floats) -> Any:
        require(
            not same(ranges, np.ptp(table, axis=0)),
            "`factor_ranks` is given the ranges of the whole file, so the ranks learn from the "
            "test rows too. Split first.",
        )
        return own["factor_ranks"](modes, ranges)

    own = dict(work.namespace)
    spies = {spy.__name__: spy for spy in (dispersion_weights, factor_ranks)}
    with replaced(work.namespace, spies):
        _classified(work, table, labels, 0.5, 1)


CLASSIFY_FILE = Task(
    "classify_file",
    _inspect_file,
    hints=[
        "Read, split, learn the weights and ranks, fill the cube for the test rows, and vote. A "
        "helper that returns the published weights and ranks will serve again in part 5.",
        "`pd.read_csv(path)` reads it. `train_test_split` keeps each class's share with "
        "`stratify=y`. `factor_ranks` needs the modes (section 3) and `np.ptp(X, axis=0)`.",
        "The predicted labels are `np.unique(y)[vote_on_all(cube, weights, ranks)]`, where "
        "`cube = density_cube(X, y, X_test)` and `X, y` are the training rows.",
    ],
    forbids=FORBIDDEN,
)


@cache
def _letters(final: bool) -> tuple[Floats, Labels, Floats, Labels]:
    """Rows to learn from, and the cube and labels of the test rows or of section 7's validation."""
    table = load_letters()
    X, y = table.iloc[:, :-1].to_numpy(float), table.iloc[:, -1].to_numpy(str)
    X, X_new, y, y_new = train_test_split(X, y, train_size=0.7, stratify=y, random_state=0)
    if not final:
        X, X_new, y, y_new = train_test_split(X, y, test_size=0.2, stratify=y, random_state=0)
    return X, y, right.density_cube(X, y, X_new), y_new


def _accuracy(weights: Floats, ranks: Floats, final: bool) -> float:
    _, y, cube, truth = _letters(final)
    return float(np.mean(np.unique(y)[right.vote_on_all(cube, weights, ranks)] == truth))


def _inspect_design(work: Work) -> None:
    X, y, *_ = _letters(final=False)
    result = work.run(X, y)
    require(has_parts(result, 2), "It should return two arrays: `weights, ranks`.")
    weights, ranks = (np.asarray(part, dtype=float) for part in result)
    require(
        (weights.shape, ranks.shape) == ((16, 26), (16,)),
        f"The weights have shape {weights.shape} and the ranks {ranks.shape}. For the letters "
        "they should have (16, 26) and (16,).",
    )
    require(
        np.isfinite([*weights.flat, *ranks]).all(), "Some weights or ranks are NaN or infinite."
    )
    require(
        np.ptp(weights, axis=1).any()
        or ranks.argmax() != SpemannClassifier().fit(X, y).ranks_.argmax(),
        "It votes just as uniform weights with the published ranks do: each factor weighs all the "
        "classes alike, and the same factor settles the ties. Try an idea of your own.",
    )
    accuracy = _accuracy(weights, ranks, final=False)
    require(
        accuracy >= TO_BEAT,
        f"Its vote gets {accuracy:.1%} of the validation letters right, and needs {TO_BEAT:.0%}. "
        "Weights that differ a lot let a few classes take every vote. Would gentler ones help?",
    )


MY_DESIGN = Task(
    "my_design",
    _inspect_design,
    hints=[
        "Uniform weights beat the published ones, so start from those, and change them gently. "
        "Try each idea on validation rows.",
        "A narrow gradient is already tall, and the published weights favour it again. What about "
        "the opposite? Or choose the factor that settles ties by trying all 16.",
        "Most letters never get a given factor's vote. Count each factor's votes on the training "
        "rows, raise the weights of letters with few by about 1%, lower the others, and repeat.",
    ],
)


def _scores(work: Work) -> pd.DataFrame:
    """Repeats × designs."""
    table = tidy(work["design_scores"], {"design": DESIGNS, "repeat": None}, ["accuracy"])
    return table.pivot(index="repeat", columns="design", values="accuracy")


def _are_shares_of(count: int, accuracies: Any) -> bool:
    rows = np.asarray(accuracies) * count
    return bool(np.allclose(rows, rows.round(), rtol=0, atol=1e-3))


def _inspect_scores(work: Work) -> None:
    scores = _scores(work)
    require(len(scores) == 5 and scores.notna().all(axis=None), "Each design needs five repeats.")
    require(scores.max(axis=None) <= 1, "`accuracy` should run from 0 to 1.")
    require(
        scores["published"].nunique() > 1,
        "The published design scores the same in every repeat. Is one split reused for all five?",
    )
    if not (_are_shares_of(2800, scores) or _are_shares_of(10_000, scores)):  # or rounded
        for count, cause in [
            (6000, "score the test rows"),
            (11_200, "score the rows that the designs learnt from"),
            (4000, "split all 20,000 rows, without first setting the test rows aside"),
        ]:
            require(
                not _are_shares_of(count, scores),
                f"The accuracies are shares of {count:,} rows, and there are 2,800 validation "
                f"rows. Do you {cause}?",
            )
    for design, low, high in [("published", 0.155, 0.225), ("uniform", 0.195, 0.265)]:
        require(
            low < (mean := scores[design].mean()) < high,
            f'"{design}" has a mean accuracy of {mean:.1%}, where {low:.1%} to {high:.1%} is '
            "usual. Does each row hold the design that it names, learnt on that repeat's rows?",
        )
    for other in DESIGNS[:2]:
        require(
            not same(scores["mine"], scores[other]),
            f'"mine" and "{other}" score the same in every repeat. Is `my_design` used?',
        )


DESIGN_SCORES = Task(
    "design_scores",
    _inspect_scores,
    hints=[
        "Give each design a function like `my_design`, and keep the three in a dict by name.",
        "The outer loop makes a new split, with `random_state=repeat`. The cube of the validation "
        "rows is the same for all three designs, so it need only be filled once a split.",
        'In the inner loop, append `{"design": name, "repeat": repeat, "accuracy": ...}` to a '
        "list. Call `pd.DataFrame` on it at the end.",
    ],
)


def _final_design(work: Work, design: str) -> Any:
    X, y, *_ = _letters(final=True)
    if design == "mine":
        return [np.asarray(part, dtype=float) for part in work.run_other("my_design", X, y)]
    modes = pd.DataFrame(X).groupby(y).agg(lambda values: values.mode()[0]).to_numpy().T
    weights = right.dispersion_weights(X, y)
    ranks = right.factor_ranks(modes, np.ptp(X, axis=0))
    return [np.ones_like(weights) if design == "uniform" else weights, ranks]


def _votes_rightly(work: Work, weights: Floats, ranks: Floats) -> bool:
    """Whether parts 1 and 2 work. If not, the slip has already cost its mark."""
    X, y, cube, _ = _letters(final=True)
    rows, ballots = (X[:600, :2], y[:600], X[:5, :2]), (cube[:100], weights, ranks)
    return same(work.run_other("density_cube", *rows), right.density_cube(*rows)) and same(
        work.run_other("vote_on_all", *ballots), right.vote_on_all(*ballots)
    )


def _inspect_test(work: Work, best: str, tested: float) -> None:
    weights, ranks = _final_design(work, best)
    due = _accuracy(weights, ranks, final=True)
    require(
        abs(tested - due) < 6e-4
        or not same(_final_design(work, best), [weights, ranks])  # a design that draws at random
        or not _votes_rightly(work, weights, ranks),
        f'"{best}" has the best mean validation accuracy, and gets {due:.2%} of the test rows '
        f"right, but `design_test_accuracy` is {tested:.2%}. Do you test that design? Are its "
        "gradients, weights and ranks all learnt from the 14,000 rows?",
    )


def _inspect_names(ax: Axes, means: pd.Series) -> None:
    """A tick that names one design must not stand at another's mean."""
    bars = [patch for patch in ax.patches if isinstance(patch, Rectangle)]
    for along, axis in enumerate([ax.xaxis, ax.yaxis]):
        marks = [
            point[:: 1 - 2 * along] for line in ax.lines for point in np.array(line.get_xydata())
        ]
        marks += [(bar.get_center()[along], bar.get_bbox().max[1 - along]) for bar in bars]
        for place, tick in zip(axis.get_ticklocs(), axis.get_ticklabels()):
            name = tick.get_text().lower()
            heights = [height for at, height in marks if np.isclose(at, place)]
            found = [
                design
                for design, mean in means.items()
                if np.isclose(np.c_[heights], [mean, 100 * mean], rtol=1e-7).any()
            ]
            if name in DESIGNS and len(found) == 1:
                require(
                    name in found,
                    f'The mean of "{found[0]}" is drawn at the name "{name}". Are the names in the '
                    "order of the means? `groupby` sorts them.",
                )


def _inspect_figure(work: Work) -> None:
    scores, tested = _scores(work), float(work["design_test_accuracy"])
    means = scores.mean()
    require(
        abs(tested - means.max()) < 0.06,
        f"`design_test_accuracy` is {tested:.3f}, far from the best mean validation accuracy, "
        f"{means.max():.3f}. Is it that design's, from 0 to 1?",
    )
    require(
        _are_shares_of(6000, tested) or _are_shares_of(10_000, tested),
        "`design_test_accuracy` is not a share of 6,000 rows. Does it come from the test rows?",
    )
    _inspect_test(work, str(means.idxmax()), tested)
    require(shows(work.value, means), "It does not show each design's mean in `design_scores`.")
    for ax in labelled_axes(work.value):
        _inspect_names(ax, means)
    spreads = [scores.std(ddof=ddof) * scale for ddof in (0, 1) for scale in (1, 2, 5**-0.5)]
    ends = [[scores.min(), scores.max()], *([means - each, means + each] for each in spreads)]
    require(
        any(shows(work.value, each) for each in ends),
        "It does not show each design's spread over the repeats: its five scores, their range, or "
        "error bars of their standard deviation. Is the spread taken within each design?",
    )
    require(shows(work.value, tested), "No point, bar or line shows `design_test_accuracy`.")


DESIGN_FIGURE = Task(
    "design_figure",
    _inspect_figure,
    hints=[
        '`design_scores.groupby("design")["accuracy"].agg(["mean", "std"])` has what you need, and '
        "the means' `idxmax()` names the design to test.",
        "Call that design on all 14,000 rows, and fill the cube for the 6,000 test rows.",
        "After `design_figure, ax = plt.subplots()`, use "
        '`ax.errorbar(names, means, stds, fmt="o")` and '
        '`ax.plot(chosen, design_test_accuracy, "*")`.',
    ],
)
