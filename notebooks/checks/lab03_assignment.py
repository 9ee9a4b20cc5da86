"""Lab 03's assignment: from a categorical file to predictions, and Gaussian naive Bayes on Wine."""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.stats import norm
from sklearn.model_selection import train_test_split

from labkit.arrays import Floats, Ints, Labels
from labkit.datasets import load_weather, load_wine
from labkit.exercises.cases import numbers, unbalanced_labels
from labkit.exercises.exercise import Arguments, Exercise
from labkit.exercises.figures import labelled_axes
from labkit.exercises.reference import right
from labkit.exercises.task import Mistake, Task, Work, require
from labkit.exercises.tidy import tidy
from labkit.models.categorical_nb import CategoricalNB

from .error_bars import require_error_bars
from .legends import drawn_points
from .summaries import ROUNDING

PSEUDO_COUNTS = [0, 0.1, 1, 10, 100]
TRAINING_PEOPLE, TEST_PEOPLE, TITANIC_REPEATS = 12, 200, 30
METHODS, WINE_REPEATS = ["gaussian", "mean", "median"], 20
CUTS: dict[str, Callable[..., Floats]] = {"mean": np.mean, "median": np.median}


def _table_cases(rng: Generator) -> Iterator[Arguments]:
    columns = {
        "tree": ["ash", "elm", "oak"],
        "soil": ["dry", "wet"],
        "side": ["east", "north", "south", "west"],
        "alive": ["no", "yes"],
    }
    for n, names in [(4, ["tree", "soil", "alive"]), (9, list(columns)), (7, ["side", "tree"])]:
        table = pd.DataFrame({name: unbalanced_labels(rng, n, columns[name]) for name in names})
        yield (table.sort_values(names[0], ascending=False, ignore_index=True),)


def _recoded(recode: Callable[[Ints], Ints], table: pd.DataFrame) -> tuple[Ints, list[int]]:
    codes, levels = right.encode_columns(table)
    return recode(codes), levels


def _with_class_levels(table: pd.DataFrame) -> tuple[Ints, list[int]]:
    return right.encode_columns(table)[0], table.nunique().tolist()


ENCODE_COLUMNS = Exercise(
    "encode_columns",
    cases=_table_cases,
    parts=["codes", "levels"],
    indices=True,
    hints=[
        "Encode one column at a time: `for name in table.columns` gives each `table[name]`.",
        "`sorted(set(column))` lists the levels. A value's code is its position in that, plus 1.",
        "`np.column_stack` joins the columns of codes. Leave the last column out of `levels`.",
    ],
    mistakes={
        "The codes start from 0, and should start from 1.": partial(_recoded, lambda c: c - 1),
        "The codes follow the order in which the values first appear, not sorted order.": partial(
            _recoded, lambda c: np.column_stack([pd.factorize(each)[0] + 1 for each in c.T])
        ),
        "The class column is missing from `codes`.": partial(_recoded, lambda c: c[:, :-1]),
        "`levels` counts the class too. It is for the features only.": _with_class_levels,
    },
)


def _inspect_predictions(work: Work) -> None:
    weather = load_weather()
    table = tidy(work.value, {"day": None, "predicted": None, "target": None}, [])
    days = table["day"].to_numpy()
    require(
        len(days) == len(set(days) & set(range(len(weather)))) == 4,
        f"It should have four different days, from 0 to 13. Its days are {days.tolist()}.",
    )
    require(
        {*table["predicted"], *table["target"]} <= {"no", "yes"},
        '`predicted` and `target` should hold "no" or "yes". Code 1 is "no", and code 2 is "yes".',
    )
    codes, levels = right.encode_columns(weather)
    days = days.astype(int)
    require(
        list(table["target"]) == list(weather["play"][days]),
        "`target` is not what the file has for those days. Is `day` the number of the row in the "
        "file, from before any shuffling?",
    )

    def follows_from(train: Ints) -> bool:
        model = CategoricalNB(alpha=1, levels=levels).fit(train[:, :-1], train[:, -1])
        chance_of_no = model.predict_proba(codes[days, :-1])[:, 0]
        said_no, tied = table["predicted"] == "no", np.isclose(chance_of_no, 0.5)
        return bool((tied | (said_no == (chance_of_no > 0.5))).all())

    if not follows_from(np.delete(codes, days, axis=0)):
        require(
            not follows_from(codes),
            "These are the predictions after training on all 14 days, and not on the other ten. "
            "Are the test days among the training rows?",
        )
        raise Mistake("These are not the predictions after training on the other ten, with a = 1.")


def _smoothing(table: object) -> pd.DataFrame:
    return tidy(table, {"a": PSEUDO_COUNTS, "repeat": range(TITANIC_REPEATS)}, ["error_rate"])


def _inspect_smoothing(work: Work) -> None:
    rates = _smoothing(work.value).pivot(index="repeat", columns="a", values="error_rate")

    def are_shares_of(people: int) -> bool:
        return np.allclose(rates, (rates * people).round() / people, atol=ROUNDING)

    require(rates.notna().all(axis=None), "Some rates are missing. Has the test table its classes?")
    require(rates.max(axis=None) <= 1, "The rates should run from 0 to 1, and not be in per cent.")
    require(
        not are_shares_of(TRAINING_PEOPLE),
        f"Every rate is a count out of {TRAINING_PEOPLE}. Is it measured on the training rows? "
        "Or are the training and the test rows swapped?",
    )
    require(
        are_shares_of(TEST_PEOPLE),
        f"The rates are not counts out of {TEST_PEOPLE}. Does each split test on that many people?",
    )
    require(
        (rates.nunique() > 1).any(),
        "Every repeat has the same rates. Is one split reused for all of them?",
    )
    require(
        (rates.nunique(axis="columns") > 1).any(),
        "In each repeat, every a gives the same rate. Does `a` reach `naive_bayes`?",
    )
    # The limits below lie well outside the results of 20,000 simulated runs, stratified or not.
    require(
        rates.mean(axis=None) < 0.5,
        "Over half of the predictions are wrong, on average. Are these accuracies?",
    )
    require(
        rates.mean(axis=None) > 0.245,
        f"The rates are lower than {TRAINING_PEOPLE} training rows can give. Does it train on more "
        "people, or on the test rows?",
    )
    require(
        (rates[10] == rates[100]).sum() >= 5,
        "a = 10 and a = 100 hardly ever give the same rate, though both predict little but the "
        "majority class. Does each a get a new split? Draw it once for each repeat.",
    )


def _score_cases(rng: Generator) -> Iterator[Arguments]:
    for n, d, count, queries in [(5, 2, 2, 3), (14, 4, 3, 5), (19, 2, 4, 6)]:
        classes = ["ash", "elm", "fir", "oak"][:count]
        targets = rng.permutation([*classes, *unbalanced_labels(rng, n - len(classes), classes)])
        train = numbers(rng, n, d, high=1.5) + rng.permutation(n)[:, None]  # so no variance is 0
        yield train, targets, numbers(rng, queries, d)


def _scores(
    train: Floats,
    targets: Labels,
    test: Floats,
    *,
    variance: Callable[[Floats, Floats], Floats] = lambda own, train: own.var(axis=0),
    prior_term: Callable[[float], float] = np.log,
) -> Floats:
    columns = []
    for label in np.unique(targets):
        own = train[targets == label]
        densities = norm.logpdf(test, own.mean(axis=0), np.sqrt(variance(own, train)))
        columns.append(prior_term(len(own) / len(train)) + densities.sum(axis=1))
    return np.column_stack(columns)


GAUSSIAN_LOG_SCORES = Exercise(
    "gaussian_log_scores",
    cases=_score_cases,
    hints=[
        "Work one class at a time. Its training rows are `train[targets == label]`.",
        "Those rows give a mean and a variance for each feature. With them, your "
        "`gaussian_log_density` can take the whole of `test` at once.",
        "Add the log densities along each row (`axis=1`), add the log of the class's prior, and "
        "join the classes' results with `np.column_stack`.",
    ],
    mistakes={
        "The log of the prior is missing.": partial(_scores, prior_term=lambda prior: 0),
        "It adds the prior itself, and not its log.": partial(_scores, prior_term=float),
        "It gives the standard deviation where the variance belongs.": partial(
            _scores, variance=lambda own, train: own.std(axis=0)
        ),
        "The variances come from all the training rows. Each class needs its own.": partial(
            _scores, variance=lambda own, train: train.var(axis=0)
        ),
        "The variances divide by n − 1, and the task asks for n.": partial(
            _scores, variance=lambda own, train: own.var(axis=0, ddof=1)
        ),
    },
)


@cache
def _wine_accuracies(method: str, fault: str = "") -> Floats:
    wine = load_wine()
    X, y = wine.iloc[:, :-1].to_numpy(), wine.iloc[:, -1].to_numpy(str)
    accuracies = []
    for repeat in range(WINE_REPEATS):
        train, test = train_test_split(
            range(len(y)), test_size=0.3, stratify=y, random_state=repeat
        )
        test = train if fault == "scored on training rows" else test
        learned_from = X if fault == "learned from all rows" else X[train]
        if method == "gaussian":
            rows = slice(None) if fault == "learned from all rows" else train
            answers = np.unique(y)[_scores(X[rows], y[rows], X[test]).argmax(axis=1)]
        else:
            cuts = CUTS[method](learned_from, axis=None if fault == "one threshold" else 0)
            test_cuts = CUTS[method](X[test], axis=0) if fault == "own thresholds" else cuts
            model = CategoricalNB(levels=2).fit(X[train] > cuts, y[train])
            answers = model.predict(X[test] > test_cuts)
        accuracies.append(np.mean(answers == y[test]))
    return np.array(accuracies)


def _comparison(table: object) -> pd.DataFrame:
    return tidy(table, {"method": METHODS, "repeat": range(WINE_REPEATS)}, ["accuracy"])


def _inspect_comparison(work: Work) -> None:
    faults = {
        "scored on training rows": "the accuracies are those of the training rows.",
        "learned from all rows": "the test rows leak into training: the thresholds or Gaussians "
        "come from all the rows. Learn them from each split's training rows.",
        "own thresholds": "the test rows are cut at thresholds of their own. Use those of the "
        "training rows.",
        "one threshold": "all the features are cut at one threshold. Each needs its own: "
        "use `axis=0`.",
    }
    for method, rows in _comparison(work.value).groupby("method"):
        got, about = rows["accuracy"].to_numpy(), f'For "{method}",'
        agrees = partial(np.allclose, got, atol=5.1e-3)
        if agrees(_wine_accuracies(method)):
            continue
        require(got.max() <= 1, "The accuracies should run from 0 to 1, and not be in per cent.")
        require(not agrees(1 - _wine_accuracies(method)), f"{about} these are the error rates.")
        for fault, sentence in faults.items():
            require(not agrees(_wine_accuracies(method, fault)), f"{about} {sentence}")
        require(np.ptp(got), f"{about} every repeat has the same accuracy. Is one split reused?")
        raise Mistake(
            f"{about} the accuracies are not those of the task's splits: the first three should be "
            f"{_wine_accuracies(method)[:3].round(3).tolist()}, and are {got[:3].round(3).tolist()}"
            ". Check the three arguments of `train_test_split`, and then the method."
        )


def _inspect_figure(work: Work) -> None:
    titanic, wine = _smoothing(work["titanic_smoothing"]), _comparison(work["wine_bayes"])
    require_error_bars(work.value, titanic, ["a"], "error_rate", "repeats")
    require_error_bars(work.value, wine, ["method"], "accuracy", "repeats")
    for ax in labelled_axes(work.value):
        require(
            ax.get_xscale() != "log" or (drawn_points(ax)[:, 0] != 0).all(),
            "A logarithmic axis has no place for 0, so a = 0 cannot be seen. Give the values of a "
            "as strings, on an ordinary axis.",
        )


WEATHER_PREDICTIONS = Task(
    "weather_predictions",
    _inspect_predictions,
    hints=[
        "Shuffle the row numbers, and not the rows, so that you know which days you test on.",
        "`naive_bayes(codes[train_days], codes[test_days], levels, 1)` gives codes and the rate.",
        '`np.array(["no", "yes"])[some_codes - 1]` turns codes into names. `pd.DataFrame` also '
        "takes a dict of columns.",
    ],
)
TITANIC_SMOOTHING = Task(
    "titanic_smoothing",
    _inspect_smoothing,
    hints=[
        "You need two loops: over the repeats, and inside it over the values of a.",
        "Draw the split in the outer loop. From one shuffle, take the first 12 rows and the next "
        "200. (The file is sorted, so the shuffle matters.)",
        'Append a dict for each trial. Then try `.groupby("a")["error_rate"].describe()`.',
    ],
)
WINE_BAYES = Task(
    "wine_bayes",
    _inspect_comparison,
    hints=[
        "Split first. Everything that is learned, thresholds included, comes after that.",
        "`np.argmax(scores, axis=1)` gives positions among the sorted classes.",
        "Binarise both parts at the training rows' `np.mean(..., axis=0)` or `np.median(..., "
        "axis=0)`. `CategoricalNB(levels=2)` takes 0 and 1, but your `naive_bayes` needs codes "
        "from 1, for the classes too.",
    ],
)
BAYES_FIGURE = Task(
    "bayes_figure",
    _inspect_figure,
    hints=[
        "Start with `bayes_figure, (left, right) = plt.subplots(1, 2)`.",
        '`.groupby(...)[...].agg(["mean", "std"])` gives a table whose `.index` can serve as x.',
        'Try `left.errorbar(summary.index.astype(str), summary["mean"], summary["std"], fmt="o")`. '
        "As strings, the values of a are evenly spaced.",
    ],
)
