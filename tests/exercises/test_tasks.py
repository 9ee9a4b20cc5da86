"""The helpers with which an assignment's tables and figures are inspected."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from labkit.exercises.figures import shows
from labkit.exercises.task import Mistake
from labkit.exercises.tidy import tidy

TABLE = pd.DataFrame({"k": [1, 1, 5, 5], "kind": ["a", "b"] * 2, "test_error": [4.0, 3, 2, 1]})
KEYS = {"k": [1, 5], "kind": ["a", "b"]}


@pytest.mark.parametrize(
    "table",
    [
        TABLE[::-1],
        TABLE.set_index(["kind", "k"]),
        TABLE.to_dict("records"),
        TABLE.set_index("kind").rename_axis(None),
        TABLE.groupby(["k", "kind"])[["test_error"]].agg([("test_error", "mean")]),
        TABLE.rename(columns={"test_error": "Test error"}).assign(extra=0),
        TABLE.assign(k=TABLE["k"] * 1.0, kind=TABLE["kind"].str.upper()),
    ],
)
def test_any_layout_gives_the_same_table(table):
    assert tidy(table, KEYS, ["test_error"]).to_dict() == TABLE.to_dict()


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (3, "should be a table"),
        (TABLE[:3], "no row for k = 5 and kind = b"),
        (pd.concat([TABLE, TABLE]), "2 rows for"),
        (TABLE.drop(columns="k"), "column called `k`"),
        (TABLE.assign(k=2), "`k` holds 2"),
        (TABLE.assign(test_error="low"), "should hold numbers"),
    ],
)
def test_a_faulty_table_is_explained(table, words):
    with pytest.raises(Mistake, match=words):
        tidy(table, KEYS, ["test_error"])


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax, y: ax.plot(y),
        lambda ax, y: ax.plot(y.round(2)),
        lambda ax, y: ax.scatter([1, 2, 3], 100 * y),
        lambda ax, y: ax.barh([1, 2, 3], y),
        lambda ax, y: ax.errorbar([1, 2, 3], y, 0.1),
        lambda ax, y: ax.figure.colorbar(ax.imshow([y])),
        lambda ax, y: pd.Series(y).plot.bar(ax=ax),
    ],
)
def test_any_kind_of_plot_shows_its_numbers_and_no_others(draw):
    y, ax = np.array([0.91234, 0.85678, 0.43219]), Figure().subplots()
    draw(ax, y)
    with pytest.raises(Mistake, match="no label"):
        shows(ax.figure, y)
    ax.set(xlabel="k", ylabel="accuracy")
    assert shows(ax.figure, y)
    assert not shows(ax, y + 0.01)


def test_an_empty_figure_may_have_been_named_after_it_was_shown():
    with pytest.raises(Mistake, match=r"`plt.show\(\)` closes a figure"):
        shows(Figure(), [1])


def test_the_epochs_are_not_taken_for_rounded_percentages():
    y, ax = np.linspace(0.8312, 0.9877, 100), Figure().subplots()
    ax.set(xlabel="epoch", ylabel="accuracy (%)")
    ax.plot(np.arange(1, 101), y / 2)
    assert not shows(ax, y)
    ax.plot(np.arange(1, 101), (100 * y).round())
    assert shows(ax, y)


def test_a_score_near_one_is_not_shown_by_any_one():
    ax = Figure().subplots()
    ax.bar(["a", "b"], [0.5, 0.6])
    ax.set(ylabel="accuracy")
    assert not shows(ax, 0.987)
