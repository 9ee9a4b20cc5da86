"""Lab 12 on tables other than its own."""

import numpy as np
import pandas as pd
import pytest

from labkit import datasets, plots
from labkit.evaluation import pose_problem
from labkit.explorers.frame import new_figure
from labkit.explorers.lab12 import explore_mistakes
from tests.notebook_tools import run_with_changes


def awkward_cars():
    cars = datasets.load_mtcars()[["hp", "weight", "mpg"]].rename(columns={"hp": r"$\hp_$"})
    cars.insert(0, "colour", np.resize(["red", "$^$", None], 32))
    cars.iloc[::7, 2] = np.nan
    return cars


@pytest.mark.slow
def test_the_notebook_runs_on_a_regression_table_without_tensorflow(tmp_path):
    awkward_cars().to_csv(tmp_path / "cars.csv", sep=";", decimal=",")
    changes = {
        'FILE = DATA / "wine.csv"': f"FILE = {str(tmp_path / 'cars.csv')!r}",
        "plots.use_style()": "import sys; sys.modules['tensorflow'] = None",
        "missing=[]": "missing='335'",
        "MODELS = None": "MODELS = 'all'",
    }
    out = run_with_changes("12", changes)
    assert "Regression on 32 rows" in out and "Left out mlp: it needs TensorFlow." in out
    assert "Imputed 16 missing" in out
    assert "best mean is that of" in out and "Warning" not in out


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
@pytest.mark.parametrize("load", [awkward_cars, datasets.load_weather, datasets.load_data0])
def test_the_explorer_draws_every_column(load):
    explorer = explore_mistakes(pose_problem(load()))
    across, pictures = explorer.controls["across"], set()
    for column in across.options:
        across.value = column
        pictures.add(explorer.picture.value)
    assert explorer.error.value == "" and len(pictures) == len(across.options)


def houses():
    rng = np.random.default_rng(0)
    area = rng.normal(2.5e5, 4e4, 80)
    table = pd.DataFrame({"area": area, "plot": rng.choice([2.51e7, 2.52e7, 3e7], 80)})
    return table.mask(rng.random((80, 2)) < 0.2).assign(price=area * 9)


def test_the_explorer_draws_and_groups_the_rows_with_gaps():
    rows, bars = explore_mistakes(pose_problem(houses())).figure.axes[:2]
    points = rows.collections[0].get_offsets()
    assert np.isfinite(points.filled(np.nan)).all() and len(points) == 80
    assert rows.viewLim.count_contains(points) == 80
    assert bars.get_yticklabels()[-1].get_text() == "(missing)"


def test_the_explorer_writes_numbers_in_full():
    explorer = explore_mistakes(pose_problem(houses()))
    explorer.controls["across"].value = "plot"
    names = [tick.get_text() for tick in explorer.figure.axes[1].get_yticklabels()]
    assert names == ["25,100,000", "25,200,000", "30,000,000", "(missing)"]


@pytest.mark.parametrize(
    "classes", [[0.5, 1.5], [f"a {'long ' * 9}{n} {'name ' * 9}" for n in "12"]]
)
def test_the_confusion_matrix_has_room_for_any_classes(classes):
    figure, ax = new_figure()
    plots.show_confusion(ax, np.repeat(classes, [3, 2]), np.repeat(classes, [4, 1]))
    figure.draw_without_rendering()
    assert ax.images[0].get_array().tolist() == [[3, 0], [1, 1]]
    assert ax.bbox.height > 150 and len({tick.get_text() for tick in ax.get_yticklabels()}) == 2
