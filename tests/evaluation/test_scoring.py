from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.neighbors import KNeighborsClassifier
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
    baseline, linear = compare(CARS, repeats=1, seed=3).to_dict("records")
    training, test = split(CARS, 0.7, seed=3)
    assert linear["R²"] == pytest.approx(r2_score(CARS.y[test], by_hand(CARS, LinearRegression())))
    assert baseline["MSE"] == pytest.approx(np.mean((CARS.y[test] - CARS.y[training].mean()) ** 2))


def test_nothing_is_learned_from_noise_with_sorted_classes_and_ids():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 3)))
    problem = pose_problem(table.assign(n=range(400), y=np.repeat(["a", "b"], 200)))
    assert summarise(compare(problem, repeats=3))["accuracy", "mean"].between(0.4, 0.6).all()


def test_every_classifier_takes_words_gaps_and_unseen_levels():
    table = datasets.load_iris()
    table.insert(0, "plot", [*["north", "south", None] * 48, *"abcdef"])
    table.iloc[::9, 1] = np.nan
    problem, models = pose_problem(table), set(catalogue.MODELS) - {"linear", "mlp"}
    scores = compare(problem, sorted(models), repeats=2)
    assert (summarise(scores)["accuracy", "mean"].drop("baseline") > 0.55).all()
    tested = evaluation.tested_rows(problem, scores, "knn")
    assert np.mean(tested["truth"] == tested["predicted"]) == pytest.approx(
        summarise(scores).loc["knn", ("accuracy", "mean")]
    )


def test_what_is_left_out_and_why():
    assert list(choose_models(WINE)[1]) == ["mlp"]
    assert "words" in choose_models(pose_problem(datasets.load_titanic()))[1]["gaussian-nb"]
    rows = np.resize(WINE.y.index, 60_000)
    large = replace(WINE, X=WINE.X.iloc[rows], y=WINE.y.iloc[rows])
    models, left_out = choose_models(large)
    assert models == ["logistic", "categorical-nb", "gaussian-nb"]
    assert "50,000 rows" in left_out["knn"]
    assert "knn" in choose_models(large, "all")[0]


def test_without_tensorflow(monkeypatch):
    monkeypatch.setattr(catalogue, "find_spec", lambda name: None)
    assert choose_models(CARS, "all") == (["linear"], {"mlp": "it needs TensorFlow"})
    with pytest.raises(ValueError, match="pip install tensorflow"):
        choose_models(CARS, "mlp")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.skipif(not catalogue.has_tensorflow(), reason="TensorFlow is not installed")
def test_the_networks():
    assert compare(WINE, "mlp", repeats=1)["accuracy"].iloc[-1] > 0.85
    assert compare(pose_problem(datasets.load_data0()), "mlp", repeats=1)["R²"].iloc[-1] > 0.8
