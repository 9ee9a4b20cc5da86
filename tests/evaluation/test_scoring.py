import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.metrics import balanced_accuracy_score, r2_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from labkit import SpemannClassifier, datasets, evaluation
from labkit.evaluation import Problem, catalogue, choose_models, compare, pose_problem, summarise
from labkit.evaluation.scoring import split

pytestmark = pytest.mark.filterwarnings("error")
WINE = pose_problem(datasets.load_wine())
CARS = pose_problem(datasets.load_mtcars())


@given(st.lists(st.integers(2, 30), min_size=2, max_size=5), st.floats(0.01, 0.99))
def test_a_split_shares_out_each_class(sizes, train):
    y = pd.Series(np.repeat(range(len(sizes)), sizes))
    training, test = split(Problem(y.to_frame(), y, True, []), train, seed=1)
    assert sorted([*training, *test]) == list(y.index)
    assert set(y[training]) == set(y[test]) == set(y)
    assert np.abs(np.bincount(y[training]) - train * np.array(sizes)).max() < 1


def predictions(problem, model):
    return compare(problem, model, repeats=1, seed=3)["predicted"].iloc[-1]


def by_hand(problem, model):
    training, test = split(problem, 0.7, seed=3)
    return model.fit(problem.X.iloc[training], problem.y[training]).predict(problem.X.iloc[test])


def test_filling_and_scaling_are_learned_from_the_training_rows():
    X = WINE.X.astype(float).mask(np.random.default_rng(0).random(WINE.X.shape) < 0.2)
    X.iloc[split(WINE, 0.7, seed=3)[1][0]] = 1e6 * np.arange(13)  # would wreck a shared scale
    problem = replace(WINE, X=X)
    peer = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), KNeighborsClassifier())
    assert np.mean(predictions(problem, "knn") == by_hand(problem, peer)) > 0.95  # but for ties


@pytest.mark.parametrize(("name", "rule"), [("spemann", "vote"), ("spemann-aligned", "aligned")])
def test_spemann_sees_the_measurements_as_they_are(name, rule):
    assert list(predictions(WINE, name)) == list(by_hand(WINE, SpemannClassifier(rule)))


def test_regression_scores_agree_with_scikit_learn():
    baseline, linear, knn = compare(CARS, repeats=1, seed=3).to_dict("records")
    training, test = split(CARS, 0.7, seed=3)
    assert linear["R²"] == pytest.approx(r2_score(CARS.y[test], by_hand(CARS, LinearRegression())))
    peer = make_pipeline(StandardScaler(), KNeighborsRegressor())
    assert knn["R²"] == pytest.approx(r2_score(CARS.y[test], by_hand(CARS, peer)))
    assert baseline["MSE"] == pytest.approx(np.mean((CARS.y[test] - CARS.y[training].mean()) ** 2))


def test_balanced_accuracy_shows_up_a_model_that_ignores_the_rare_class():
    table = datasets.load_breast_cancer()
    common, rare = (rows for _, rows in table.groupby(table.columns[-1]))
    problem = pose_problem(pd.concat([common[:186], rare[:14]]))
    baseline, knn = compare(problem, "knn", repeats=1).to_dict("records")
    assert baseline["accuracy"] > 0.92 and baseline["balanced accuracy"] == 0.5
    expected = balanced_accuracy_score(problem.y[knn["rows"]], knn["predicted"])
    assert knn["balanced accuracy"] == pytest.approx(expected)
    assert any("by balanced accuracy" in note for note in problem.notes)


@pytest.mark.parametrize("load", [datasets.load_iris, datasets.load_mtcars, datasets.load_weather])
def test_sorting_a_sheet_changes_no_score(load):
    table = load()
    saved, resorted = (
        summarise(compare(pose_problem(rows), repeats=2))
        for rows in (table, table.sort_values(table.columns[1], ascending=False))
    )
    pd.testing.assert_frame_equal(saved, resorted)


def test_nothing_is_learned_from_noise_with_sorted_classes_and_ids():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 3)))
    problem = pose_problem(table.assign(n=range(400), y=np.repeat(["a", "b"], 200)))
    assert summarise(compare(problem, repeats=3))["accuracy", "mean"].between(0.4, 0.6).all()


def test_every_classifier_takes_categories_gaps_and_unseen_levels():
    table = datasets.load_iris()
    table.insert(0, "plot", [*["north", "south", None] * 48, *"abcdef"])
    table.iloc[::9, 1] = np.nan
    problem, models = pose_problem(table), set(catalogue.MODELS) - {"linear", "mlp"}
    scores = compare(problem, sorted(models), repeats=2)
    means = summarise(scores)["accuracy", "mean"]
    assert means.drop(["baseline", "spemann"]).min() > 0.8 and means["spemann"] > means["baseline"]
    tested = evaluation.tested_rows(problem, scores, "knn")
    assert np.mean(tested["truth"] == tested["predicted"]) == pytest.approx(
        summarise(scores).loc["knn", ("accuracy", "mean")]
    )


def test_what_is_left_out_and_why():
    assert list(choose_models(WINE)[1]) == ["mlp"]
    assert "categorical" in choose_models(pose_problem(datasets.load_titanic()))[1]["gaussian-nb"]
    rows = np.resize(WINE.y.index, 60_000)
    large = replace(WINE, X=WINE.X.iloc[rows], y=WINE.y.iloc[rows])
    models, left_out = choose_models(large)
    assert models == ["logistic", "categorical-nb", "gaussian-nb", "spemann-aligned"]
    assert "50,000 rows" in left_out["knn"]
    assert "knn" in choose_models(large, "all")[0]
    assert {"knn", "adaline"} <= set(choose_models(large, ["knn", "all"])[0])


def test_without_tensorflow(monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorflow", None)
    assert choose_models(CARS, "all") == (["linear", "knn"], {"mlp": "it needs TensorFlow"})
    with pytest.raises(ValueError, match="TensorFlow, which is not installed"):
        choose_models(CARS, "mlp")


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.skipif(not catalogue.has_tensorflow(), reason="TensorFlow is not installed")
def test_the_networks():
    assert compare(WINE, "mlp", repeats=1)["accuracy"].iloc[-1] > 0.85
    assert compare(pose_problem(datasets.load_data0()), "mlp", repeats=1)["R²"].iloc[-1] > 0.8
