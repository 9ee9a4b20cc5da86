"""Lab 12 on tables other than its own."""

import numpy as np
import pytest

from labkit import datasets
from labkit.evaluation import pose_problem
from labkit.explorers.lab12 import explore_mistakes
from tests.notebook_tools import run_with_changes


def awkward_cars():
    cars = datasets.load_mtcars()[["hp", "weight", "mpg"]].rename(columns={"hp": r"$\hp_$"})
    cars.insert(0, "colour", np.resize(["red", "$^$", None], 32))
    cars.iloc[::7, 2] = np.nan
    return cars


def test_the_notebook_runs_on_a_regression_table_without_tensorflow(tmp_path):
    awkward_cars().to_csv(tmp_path / "cars.csv", sep=";", decimal=",")
    changes = {
        'DATA / "wine.csv"': repr(str(tmp_path / "cars.csv")),
        "plots.use_style()": "import sys; sys.modules['tensorflow'] = None",
        "MODELS = None": "MODELS = 'all'",
    }
    out = run_with_changes("12", changes)
    assert "Regression on 32 rows" in out and "Left out mlp: it needs TensorFlow." in out
    assert "best mean is that of linear" in out and "Warning" not in out


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
@pytest.mark.parametrize("load", [awkward_cars, datasets.load_weather, datasets.load_data0])
def test_the_explorer_draws_every_column(load):
    explorer = explore_mistakes(pose_problem(load()))
    across, pictures = explorer.controls["across"], set()
    for column in across.options:
        across.value = column
        pictures.add(explorer.picture.value)
    assert explorer.error.value == "" and len(pictures) == len(across.options)
