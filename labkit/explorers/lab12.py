"""Lab 12's explorer: where in a table a model goes wrong."""

from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.ticker import MaxNLocator, ScalarFormatter

from labkit.arrays import Floats
from labkit.datasets import load_wine
from labkit.evaluation import Problem, compare, pose_problem, tested_rows
from labkit.explorers.controls import menu
from labkit.explorers.frame import Explorer, new_figure
from labkit.plots import BLUE, COLOURS, plain, scatter_classes

MOST_POINTS, MOST_RINGS, MOST_GROUPS, MOST_MENU_ITEMS = 1000, 40, 6, 100


def explore_mistakes(
    problem: Problem | None = None, scores: pd.DataFrame | None = None
) -> Explorer:
    """Ring the rows that a model of `scores` got most wrong, in a plot of any two columns."""
    problem = problem or pose_problem(load_wine())
    scores = compare(problem) if scores is None else scores
    errors = {name: _row_errors(problem, scores, name) for name in scores["model"].unique()}
    shown = problem.X.sample(min(len(problem.X), MOST_POINTS), random_state=0)
    y = problem.y[shown.index]
    columns = sorted(shown, key=lambda name: -_link(shown[name], y, problem.has_classes))
    choices = {name: problem.X[name] for name in columns[:MOST_MENU_ITEMS]}
    choices[str(y.name)] = problem.y

    figure, (rows, bars) = new_figure(2, width_ratios=[3, 2])
    shades = ScalarMappable(None if problem.has_classes else Normalize(y.min(), y.max()))
    if not problem.has_classes:
        figure.colorbar(shades, ax=rows, label=_label(y.name))
    bars.set_xlabel("% of tests that were wrong" if problem.has_classes else "mean size of miss")
    bars.set(xlim=(0, 1.25), xticks=[])  # the bars carry their numbers, so no model needs new ticks

    def prepare(across: str, up: str) -> tuple[pd.DataFrame, pd.Series]:
        places = [
            _place(rows, "x", choices[across], y.index),
            _place(rows, "y", choices[up], y.index),
        ]
        if problem.has_classes:
            named = y.nunique() <= len(COLOURS)
            scatter_classes(rows, np.transpose(places), y, legend=named, markersize=4)
        else:
            rows.scatter(*places, c=shades.to_rgba(y.to_numpy()), s=16)
        groups = _groups(choices[across])
        names = groups.cat.categories
        bars.set_yticks(range(len(names)), [_label(name, 22) for name in names], size="small")
        bars.set(title=f"by {_label(across)}")
        bars.set_ylim(len(names) - 0.5, -0.5)
        figure.set_layout_engine("constrained")  # other columns have other tick labels
        return pd.DataFrame(np.transpose(places), y.index), groups

    def draw(prepared: tuple[pd.DataFrame, pd.Series], model: str) -> str:
        (places, groups), error = prepared, errors[model]
        by_group = error.groupby(groups, observed=False).mean().fillna(0)
        drawn = bars.barh(range(len(by_group)), by_group / (by_group.max() or 1), color=BLUE)
        bars.bar_label(drawn, [f"{each:.3g}" for each in by_group], padding=3)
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
                f"rings mark the worst {len(worst)} in the picture: the larger, the more often"
            )
        return (
            f"{model} misses a tested row by {error.mean():.3g} on average\n"
            f"rings mark the {len(worst)} largest misses in the picture"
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
    """For each row that was tested: the percentage of wrong answers, or the mean miss."""
    tested = tested_rows(problem, scores, model)
    truth, predicted = tested["truth"], tested["predicted"]
    errors = 100.0 * (truth != predicted) if problem.has_classes else (truth - predicted).abs()
    return errors.groupby(level=0).mean()


def _link(column: pd.Series, y: pd.Series, has_classes: bool) -> float:
    """How much knowing the column's group narrows down the target: the menus' order."""
    targets = pd.get_dummies(y, dtype=float) if has_classes else y.to_frame()
    return float(targets.groupby(_groups(column), observed=True).transform("mean").var().sum())


def _groups(column: pd.Series) -> pd.Series:
    """A few ranges of a column of numbers, or the commonest levels of any other."""
    if column.dtype.kind in "iuf" and column.nunique() > MOST_GROUPS:
        ranges, edges = pd.qcut(column, MOST_GROUPS - 1, retbins=True, duplicates="drop")
        names = [f"{low:.4g} to {high:.4g}" for low, high in pairwise(edges)]
        return ranges.cat.rename_categories(names) if len(set(names)) == len(names) else ranges
    levels = column.astype("str").fillna("(missing)")
    is_common = levels.isin(levels.value_counts().index[:MOST_GROUPS])
    return levels.where(is_common, "(others)").astype("category")


def _place(ax: Axes, axis: str, column: pd.Series, rows: pd.Index) -> Floats:
    """Set up one axis for a column, and give these rows' positions along it."""
    ticks = getattr(ax, f"{axis}axis")
    if column.dtype.kind in "iuf":
        places, ends = column[rows].to_numpy(float), np.array([column.min(), column.max()])
        ticks.set(major_locator=MaxNLocator(5), major_formatter=ScalarFormatter())
    else:
        levels = _groups(column).cat
        jitter = np.random.default_rng(ord(axis)).uniform(-0.3, 0.3, len(rows))  # or rows coincide
        places, ends = (
            levels.codes[rows].to_numpy() + jitter,
            np.array([-0.4, len(levels.categories) - 0.6]),
        )
        ticks.set_ticks(
            range(len(levels.categories)), [_label(name, 9) for name in levels.categories]
        )
    margins = 0.06 * (np.ptp(ends) or 1) * np.array([-1, 1])
    ax.set(**{f"{axis}lim": ends + margins, f"{axis}label": _label(column.name)})
    return places


def _label(name: object, most: int = 30) -> str:
    text = str(name)
    return plain(text if len(text) <= most else text[: most - 1] + "…")
