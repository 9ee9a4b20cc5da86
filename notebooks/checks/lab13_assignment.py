"""Lab 13's assignment: a model and a threshold for flagging the letters I, O and Q."""

from collections.abc import Iterator, Mapping
from functools import cache
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from labkit.arrays import Floats, Ints, Labels
from labkit.datasets import load_letters
from labkit.exercises.cases import numbers
from labkit.exercises.comparing import as_numbers
from labkit.exercises.exercise import Arguments, Exercise
from labkit.exercises.figures import shows
from labkit.exercises.reference import right
from labkit.exercises.task import Mistake, Task, Work, require
from labkit.exercises.tidy import tidy

from .legends import require_legend
from .positions import require_x_values

MODELS = {"linear": (1, 1), "quadratic": (2, 1), "loose": (2, 100)}  # the degree, and C
TRAIN, TEST = range(2000), range(10000, 20000)
MISS = 10


def _rows_to_fold(rng: Generator) -> Iterator[Arguments]:
    for count, features, folds in [(8, 1, 2), (14, 2, 3), (23, 3, 5)]:
        # Runs of a class, so that every fit sees at least two rows of each.
        y = (np.arange(count) // folds % 2 == 1).astype(int)
        yield GaussianNB(var_smoothing=0.5), numbers(rng, count, features), y, folds


def _in_fold_order(model: Any, X: Floats, y: Ints, folds: int) -> Floats:
    order = np.argsort(np.arange(len(y)) % folds, kind="stable")
    return right.fold_probabilities(model, X, y, folds)[order]


FOLD_PROBABILITIES = Exercise(
    "fold_probabilities",
    cases=_rows_to_fold,
    hints=[
        "Start with a vector of zeros, one for each row, and fill it in a fold at a time.",
        "`held = np.arange(len(y)) % folds == fold` marks one fold's rows, and `~held` the rest.",
        "Fit on `X[~held]` and `y[~held]`, and store `model.predict_proba(X[held])[:, 1]` in the "
        "places `[held]` of your vector.",
    ],
    mistakes={
        "The model is fitted to all the rows, so it has seen each row that it scores. Leave the "
        "held-out fold out of the fit.": (
            lambda model, X, y, folds: model.fit(X, y).predict_proba(X)[:, 1]
        ),
        "The probabilities come a fold at a time, so they no longer line up with `y`. Put each "
        "in its own row's place.": _in_fold_order,
        "These are the probabilities of class 0. Class 1 is column 1.": (
            lambda model, X, y, folds: 1 - right.fold_probabilities(model, X, y, folds)
        ),
    },
    allows=["sklearn.naive_bayes", "sklearn.base"],  # the model it is given, and `clone`
)


@cache
def _letters(rows: range) -> tuple[Floats, Ints, Labels]:
    table = load_letters().iloc[rows]
    letter = table.pop("letter").to_numpy(str)
    return table.to_numpy(float), np.isin(letter, list("IOQ")).astype(int), letter


def _model(name: str) -> Pipeline:
    degree, C = MODELS[name]
    classifier = LogisticRegression(C=C, solver="newton-cholesky")
    return make_pipeline(StandardScaler(), PolynomialFeatures(degree), classifier)


@cache
def _out_of_fold(name: str) -> Floats:
    return right.fold_probabilities(_model(name), *_letters(TRAIN)[:2], 5)


@cache
def _scaled_before_folding(name: str) -> Floats:
    X, y, _ = _letters(TRAIN)
    return right.fold_probabilities(_model(name)[1:], StandardScaler().fit_transform(X), y, 5)


@cache
def _probabilities(name: str, fitted_on: range, scored_on: range) -> Floats:
    model = _model(name).fit(*_letters(fitted_on)[:2])
    return model.predict_proba(_letters(scored_on)[0])[:, 1]


def _cost(y: Ints, flagged: Any, miss: float = MISS, alarm: float = 1) -> float:
    return float(100 * np.where(y == 1, miss * ~flagged, alarm * flagged).mean())


def _scores(work: Work) -> dict[str, Floats]:
    given, found = work["scanner_scores"], {}
    require(
        isinstance(given, Mapping | pd.DataFrame) and set(given) == set(MODELS),
        '`scanner_scores` should be a dict with the keys "linear", "quadratic" and "loose".',
    )
    for name in MODELS:
        scores = as_numbers(given[name])
        if scores is None or scores.shape != (len(TRAIN),):
            raise Mistake(
                f'`scanner_scores["{name}"]` should be a vector of {len(TRAIN):,} probabilities, '
                "one for each training row."
            )
        found[name] = scores
    return found


def _inspect_scores(work: Work) -> None:
    def gap(scores: Floats, expected: Floats) -> float:
        return float(abs(scores - expected).mean())

    def near(scores: Floats, expected: Floats) -> bool:
        return gap(scores, expected) < 0.002

    for name, scores in _scores(work).items():
        about, off_by = f'For "{name}",', gap(scores, _out_of_fold(name))
        # This leak moves the numbers less than `near` allows, so ask which they are closer to.
        require(
            off_by < 1e-6 or gap(scores, _scaled_before_folding(name)) > off_by / 4,
            f"{about} the features were standardised with all the training rows, so each held-out "
            "fold leaks into its model. Put `StandardScaler()` inside the pipeline.",
        )
        if near(scores, _out_of_fold(name)):
            continue
        require(
            not near(scores, _probabilities(name, TRAIN, TRAIN)),
            f"{about} these come from a fit to all the training rows, so it has seen each row that "
            "it scores. Use your `fold_probabilities`.",
        )
        require(
            not near(1 - scores, _out_of_fold(name)),
            f"{about} these are the probabilities of the other 23 letters. I, O and Q are class 1.",
        )
        for other in MODELS:
            require(
                not near(scores, _out_of_fold(other)),
                f'{about} these are the probabilities of the model "{other}".',
            )
        raise Mistake(
            f"{about} these are not the out-of-fold probabilities of the first 2,000 rows. Check "
            "the target, the three steps and their order, the degree, `C` and the five folds, "
            "which are those of your `fold_probabilities`."
        )


def _costs(table: object) -> pd.DataFrame:
    columns = ["threshold", "cost", "cost_at_half"]
    return tidy(table, {"model": list(MODELS)}, columns).set_index("model")


def _inspect_costs(work: Work) -> None:
    table, y = _costs(work.value), _letters(TRAIN)[1]
    for name, scores in _scores(work).items():
        row, about = table.loc[name].to_dict(), f'For "{name}",'
        least = _cost(y, scores >= right.cheapest_threshold(y, scores, MISS, 1))
        at_theirs = _cost(y, scores >= row["threshold"])
        require(
            np.isclose(at_theirs, least),
            f"{about} the threshold {row['threshold']:.4g} costs {at_theirs:.2f} on your "
            f"out-of-fold probabilities, and another costs {least:.2f}. Is it what your "
            "`cheapest_threshold` gives, unrounded, when a miss costs 10 and a false alarm 1?",
        )
        for column, expected in [("cost", least), ("cost_at_half", _cost(y, scores >= 0.5))]:
            got = row[column]
            for factor, unit in [(len(y) / 100, "the total over all rows"), (0.01, "per row")]:
                require(
                    np.isclose(got, expected) or not np.isclose(got, expected * factor),
                    f"{about} `{column}` is {unit}. Give it per 100 rows.",
                )
            require(
                abs(got - expected) < 0.051,
                f"{about} `{column}` is {got:.2f}, but your probabilities give {expected:.2f}: 10 "
                "for each miss and 1 for each false alarm, per 100 rows.",
            )


def _inspect_figure(work: Work) -> None:
    y, curves = _letters(TRAIN)[1], {}
    for name, scores in _scores(work).items():
        curves[name] = [[_cost(y, scores >= cut / 100) for cut in range(1, 100)]]
        require(
            shows(work.value, curves[name]),
            f'It does not show the cost per 100 rows of "{name}" at each of the thresholds 0.01, '
            "0.02, ..., 0.99, from your `scanner_scores`.",
        )
    require_x_values(work.value, 99, "the thresholds")
    curves["quadratic"] += curves["loose"]  # which may fairly be labelled "quadratic, C = 100"
    require_legend(work.value, "model", curves)


def _report(name: str, threshold: float, fitted_on: range, scored_on: range) -> pd.DataFrame:
    _, y, letter = _letters(scored_on)
    flagged = _probabilities(name, fitted_on, scored_on) >= threshold
    groups = {each: letter == each for each in ascii_uppercase} | {"all": letter != ""}
    rows = [(flagged[own].mean(), _cost(y[own], flagged[own])) for own in groups.values()]
    return pd.DataFrame(rows, index=list(groups), columns=["flagged", "cost"])


def _inspect_report(work: Work) -> None:
    table = tidy(work.value, {"letter": [*ascii_uppercase, "all"]}, ["flagged", "cost"])
    table, costs = table.set_index("letter"), _costs(work["scanner_costs"])
    require(table["flagged"].between(0, 1).all(), "`flagged` should be a share, from 0 to 1.")
    name = str(costs["cost"].idxmin())
    threshold = costs["threshold"][name]

    def flags_as(report: pd.DataFrame) -> bool:
        return np.allclose(table["flagged"], report["flagged"], rtol=0, atol=0.008)

    def wrong_methods() -> Iterator[tuple[str, pd.DataFrame]]:
        yield "It uses the threshold 0.5, as `predict` does.", _report(name, 0.5, TRAIN, TEST)
        yield "It scores the training rows.", _report(name, threshold, TRAIN, TRAIN)
        for other in [each for each in MODELS if each != name]:
            for cut in (threshold, costs["threshold"][other]):
                yield f'It uses the model "{other}".', _report(other, cut, TRAIN, TEST)
        tuned = right.cheapest_threshold(
            _letters(TEST)[1], _probabilities(name, TRAIN, TEST), 10, 1
        )
        yield "Its threshold was chosen on the test rows.", _report(name, tuned, TRAIN, TEST)
        yield "Its model is fitted to the test rows.", _report(name, threshold, TEST, TEST)

    expected = _report(name, threshold, TRAIN, TEST)
    if not flags_as(expected):
        seen = next((sentence for sentence, report in wrong_methods() if flags_as(report)), None)
        raise Mistake(
            f"{seen or 'The shares in `flagged` are not the expected ones.'} Fit the cheapest "
            f'model of your `scanner_costs`, "{name}", to all 2,000 training rows, and flag the '
            f"last 10,000 rows at its threshold, {threshold:.3g}."
        )
    overall, by_letter = table["cost"]["all"], table["cost"].drop("all")
    require(
        abs(overall - expected["cost"]["all"]) < 0.1 or abs(overall - by_letter.mean()) > 0.051,
        'The `cost` of "all" is the mean of the 26 letters\' costs, but some letters have more '
        "rows than others. Find it from all the test rows together.",
    )
    for letter, got in table["cost"].items():
        wanted = expected["cost"][str(letter)]
        slack = 0.3 if letter == "all" else 0.8 * (MISS if str(letter) in "IOQ" else 1)
        require(
            abs(got - wanted) <= slack,
            f'The `cost` of "{letter}" is {got:.1f}, and it should be {wanted:.1f}: 10 for '
            "each miss and 1 for each false alarm, per 100 of its own test rows.",
        )


SCANNER_SCORES = Task(
    "scanner_scores",
    _inspect_scores,
    hints=[
        '`np.isin(table["letter"], ["I", "O", "Q"]).astype(int)` is the target. The features are '
        "the other 16 columns, as a NumPy array.",
        "`make_pipeline` takes the three steps in order. Keep the pipelines in a dict for part 5.",
        "For each model, store `fold_probabilities(pipeline, X[:2000], y[:2000], 5)`.",
    ],
)
SCANNER_COSTS = Task(
    "scanner_costs",
    _inspect_costs,
    hints=[
        "Write a small function for the cost per 100 rows, from `y` and the flags. Parts 4 and 5 "
        "need it too.",
        "That cost is `100 * (10 * misses + false_alarms) / len(y)`.",
        "For each model, call your `cheapest_threshold` with the costs 10 and 1, and add a dict "
        "with the four columns to a list. `pd.DataFrame` makes the table.",
    ],
)
SCANNER_FIGURE = Task(
    "scanner_figure",
    _inspect_figure,
    hints=[
        "The thresholds are `np.arange(1, 100) / 100`.",
        "For each model, make a list with the cost of `probabilities >= threshold` for each one.",
        "Draw it with `ax.plot(thresholds, costs, label=name)`, and end with `ax.legend()`.",
    ],
)
SCANNER_REPORT = Task(
    "scanner_report",
    _inspect_report,
    hints=[
        '`scanner_costs["cost"].idxmin()` is the label of the cheapest row.',
        "Fit that pipeline again, as it last saw only four folds. Compare its `predict_proba` on "
        "the test rows with the threshold from your table.",
        "For each letter, pick its test rows with a mask. The mean of their flags is `flagged`, "
        'and your cost function gives `cost`. Then add the row "all".',
    ],
)
