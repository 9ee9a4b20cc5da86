"""Lab 12's explorer: where in a table a model goes wrong."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.ticker import MaxNLocator

from labkit.arrays import Floats
from labkit.datasets import load_wine
from labkit.evaluation import Problem, compare, pose_problem, tested_rows
from labkit.explorers.controls import menu
from labkit.explorers.frame import Explorer, new_figure
from labkit.explorers.notices import working
from labkit.plots import BLUE, COLOURS, GREY, plain, scatter_classes, short_names

MOST_POINTS, MOST_RINGS, MOST_GROUPS, MOST_MENU_ITEMS = 1000, 40, 6, 100
MISSING = "(missing)"


def explore_mistakes(
    problem: Problem | None = None, scores: pd.DataFrame | None = None
) -> Explorer:
    """Ring the rows that a model of `scores` got most wrong, in a plot of any two columns."""
    problem = problem or pose_problem(load_wine())
    shown = problem.X.sample(min(len(problem.X), MOST_POINTS), random_state=0)
    y = problem.y[shown.index]
    with working():
        scores = compare(problem) if scores is None else scores
        targets = pd.get_dummies(y, dtype=float) if problem.has_classes else y.to_frame()
        columns = sorted(shown, key=lambda name: -_link(shown[name], targets.to_numpy(float)))
    errors = {name: _row_errors(problem, scores, name) for name in scores["model"].unique()}
    among = f" among the {len(y):,} rows drawn" * (len(y) < len(problem.y))
    choices = {name: problem.X[name] for name in columns[:MOST_MENU_ITEMS]}
    choices[str(y.name)] = problem.y

    figure, (rows, bars) = new_figure(2, width_ratios=[3, 2])
    shades = ScalarMappable(None if problem.has_classes else Normalize(y.min(), y.max()))
    if not problem.has_classes:
        figure.colorbar(
            shades, ax=rows, label=_label(y.name), format=lambda value, _: _number(value)
        )
    bars.set_xlabel("% of tests that were wrong" if problem.has_classes else "mean absolute error")
    bars.set(xlim=(0, 1.45), xticks=[])  # the bars carry their numbers, so no model needs new ticks

    def prepare(across: str, up: str) -> tuple[pd.DataFrame, pd.Series]:
        places = [
            _place(rows, "x", choices[across], y.index),
            _place(rows, "y", choices[up], y.index),
        ]
        if problem.has_classes:
            named = y.nunique() <= len(COLOURS)
            scatter_classes(rows, np.transpose(places), y, legend=False, markersize=4)
            if named:
                marks = rows.lines[-y.nunique() :]
                rows.legend(marks, map(plain, short_names(np.unique(y), 22)))
        else:
            rows.scatter(*places, c=shades.to_rgba(y.to_numpy()), s=16)
        groups = _groups(choices[across])
        names = groups.cat.categories
        bars.set_yticks(range(len(names)), map(plain, names), size="small")
        bars.set(title=f"by {_label(across)}")
        bars.set_ylim(len(names) - 0.5, -0.5)
        figure.set_layout_engine("constrained")  # other columns have other tick labels
        return pd.DataFrame(np.transpose(places), y.index), groups

    def draw(prepared: tuple[pd.DataFrame, pd.Series], model: str) -> str:
        (places, groups), error = prepared, errors[model]
        by_group = error.groupby(groups, observed=False).mean().fillna(0)
        drawn = bars.barh(range(len(by_group)), by_group / (by_group.max() or 1), color=BLUE)
        bars.bar_label(drawn, [_number(each, 3) for each in by_group], padding=3)
        most = MOST_RINGS if problem.has_classes else min(MOST_RINGS, len(y) // 10 + 1)
        worst = error.reindex(y.index).loc[lambda each: each > 0].nlargest(most)
        sizes = 50 + 150 * worst / error.max()
        rows.scatter(
            *places.loc[worst.index].T.to_numpy(), sizes, facecolors="none", edgecolors="k"
        )
        if problem.has_classes:
            return (
                f"{model} was wrong at least once on {(error > 0).sum():,} of the "
                f"{len(error):,} rows that were tested\n"
                f"rings mark the worst {len(worst)}{among}: the larger, the more often"
            )
        return (
            f"{model} misses a tested row by {_number(error.mean(), 3)} on average\n"
            f"rings mark the {len(worst)} largest errors{among}"
        )

    return Explorer(
        "where a model goes wrong",
        figure,
        draw,
        prepare,
        model=menu("model", list(errors)[min(1, len(errors) - 1)], list(errors)),
        across=menu("across", columns[0], list(choices)),
        up=menu("up", list(choices)[1], list(choices)),
    )


def _row_errors(problem: Problem, scores: pd.DataFrame, model: str) -> pd.Series:
    """For each row that was tested: the percentage of wrong answers, or the mean absolute error."""
    tested = tested_rows(problem, scores, model)
    truth, predicted = tested["truth"], tested["predicted"]
    errors = 100.0 * (truth != predicted) if problem.has_classes else (truth - predicted).abs()
    return errors.groupby(level=0).mean()


def _link(column: pd.Series, targets: Floats) -> float:
    """How much knowing a row's place in the column narrows down the target: the menus' order."""
    if column.dtype.kind in "iuf":
        groups = np.searchsorted(np.nanquantile(column, [0.2, 0.4, 0.6, 0.8]), column)
    else:
        groups = _groups(column).cat.codes.to_numpy()
    parts = [targets[groups == group] - targets.mean(axis=0) for group in np.unique(groups)]
    return sum(len(part) * np.sum(part.mean(axis=0) ** 2) for part in parts)


def _groups(column: pd.Series) -> pd.Series:
    """A few ranges of a numeric column, or the commonest levels of any other, and its gaps."""
    if column.dtype.kind not in "iuf":
        common = sorted(column.value_counts().index[:MOST_GROUPS])
        groups = column.where(column.isin(common) | column.isna(), "(others)").astype("category")
        names = short_names(groups.cat.categories)
    elif column.nunique() <= MOST_GROUPS:
        groups = column.astype("category")
        names = _numbers(groups.cat.categories)
    else:
        groups, edges = pd.qcut(column, MOST_GROUPS - 1, retbins=True, duplicates="drop")
        names = [f"{low} to {high}" for low, high in pairwise(_numbers(edges))]
    groups = groups.cat.rename_categories(names)
    if column.hasnans and MISSING not in names:
        groups = groups.cat.add_categories(MISSING)
    return groups.fillna(MISSING) if column.hasnans else groups


def _place(ax: Axes, axis: str, column: pd.Series, rows: pd.Index) -> Floats:
    """Set up one axis for a column, and give these rows' positions along it."""
    jitter = np.random.default_rng(ord(axis)).uniform(-1, 1, len(rows))  # or rows would coincide
    if column.dtype.kind in "iuf":
        low, high = float(column.min()), float(column.max())
        ticks = [at for at in MaxNLocator(4).tick_values(low, high) if low <= at <= high]
        places, names, step = column[rows].to_numpy(float), _numbers(ticks), (high - low) / 10
        if column.hasnans:  # rows with no value stand in a strip of their own
            (ax.axvline if axis == "x" else ax.axhline)(low - step, color=GREY, linestyle=":")
            places = np.where(np.isnan(places), low - (2 + jitter / 2) * step, places)
            ticks, names, low = [low - 2 * step, *ticks], [MISSING, *names], low - 2.4 * step
    else:
        levels = _groups(column).cat
        places, ticks = (
            levels.codes[rows].to_numpy() + 0.3 * jitter,
            list(range(len(levels.categories))),
        )
        names, low, high = short_names(levels.categories, 10), -0.4, len(ticks) - 0.6
    getattr(ax, f"{axis}axis").set_ticks(ticks, map(plain, names), size="small")
    margin = 0.06 * (high - low or 1)
    ax.set(**{f"{axis}lim": (low - margin, high + margin), f"{axis}label": _label(column.name)})
    return places


def _number(value: float, figures: int = 4) -> str:
    """Such as 0.0251 or 251,000. An exponent is kept for the very large and the very small."""
    rounded = float(f"{value:.{figures}g}")
    return f"{rounded:,.15g}" if abs(value) < 1e9 else f"{value:.{figures}g}"


def _numbers(values: Sequence[float]) -> list[str]:
    """With as few figures as tell them apart."""
    spellings = ([_number(value, figures) for value in values] for figures in range(4, 18))
    return next(
        (names for names in spellings if len(set(names)) == len(names)), list(map(str, values))
    )


def _label(name: object) -> str:
    return plain(short_names([name], 30)[0])
