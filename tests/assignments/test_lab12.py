"""Lab 12's project, done another way on other tables, and with each error of method."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from labkit import datasets
from labkit.exercises.checker import judge
from tests.assignments.working import passes
from tests.exercises.learner import run_cell

PARTS = {
    "project_test": """
import pandas as pd
import matplotlib.pyplot as plt
from sklearn import dummy, metrics, neighbors, tree
import labkit
project_target = data.columns[-1]
rows = data
project_test = rows.sample(frac=0.3, random_state=1)
project_train = rows.drop(project_test.index)
""",
    "prepare_features": """
def prepare_features(train, test):
    A, B = [], []
    for name in train.columns:
        a, b = train[name], test[name]
        if pd.api.types.is_numeric_dtype(a):
            a, b = a.fillna(a.median()), b.fillna(a.median())
            spread = a.std() or 1
            A.append((a - a.mean()) / spread)
            B.append((b - a.mean()) / spread)
        else:
            for level in a.dropna().unique():
                A.append(a == level)
                B.append(b == level)
    return np.column_stack(A).astype(float), np.column_stack(B).astype(float)
""",
    "validation_scores": """
def validation_scores(model, rows, target, score):
    order = np.random.default_rng(7).permutation(len(rows))
    out = []
    for part in np.array_split(order, 5):
        held = rows.iloc[part]
        rest = rows.drop(held.index)
        A, B = prepare_features(rest.drop(columns=target), held.drop(columns=target))
        model.fit(A, rest[target].values)
        out.append(score(held[target].values, model.predict(B)))
    return np.array(out)
""",
    "project_scores": """
if has_classes:
    project_score = metrics.balanced_accuracy_score
    models = [dummy.DummyClassifier(), labkit.KNeighborsClassifier(), labkit.LogisticRegression()]
    models.append(tree.DecisionTreeClassifier(max_depth=1))
else:
    project_score = lambda truth, predicted: -metrics.mean_squared_error(truth, predicted)
    models = [dummy.DummyRegressor(), neighbors.KNeighborsRegressor(), labkit.LinearRegression()]
    models.append(tree.DecisionTreeRegressor(max_depth=1))
project_models = dict(zip(["baseline", "kNN", "Linear", "stump"], models))
found = []
for name, model in project_models.items():
    for i, s in enumerate(validation_scores(model, project_train, project_target, project_score)):
        found.append([name, i + 1, round(s, 3)])
project_scores = pd.DataFrame(found, columns=["Model", "Fold", "Score"])
""",
    "project_result": """
project_choice = project_scores.groupby("Model")["Score"].mean()[["kNN", "Linear"]].idxmax()
fit_rows = project_train
A, B = prepare_features(
    fit_rows.drop(columns=project_target), project_test.drop(columns=project_target)
)
guesses = project_models[project_choice].fit(A, fit_rows[project_target]).predict(B)
project_result = pd.DataFrame({"truth": list(project_test[project_target]), "predicted": guesses})
""",
    "project_figure": """
project_groups = list(project_test["soil"])
truth, guess = project_result["truth"], project_result["predicted"]
errors = 100 * (truth != guess) if has_classes else abs(truth - guess)
project_figure, ax = plt.subplots()
errors.groupby(pd.Series(project_groups)).mean().plot.bar(ax=ax, ylabel="error")
""",
}


def flowers(has_classes):
    """Iris with gaps and a categorical feature, to predict the species or a width."""
    table = datasets.load_iris()
    table.insert(0, "soil", np.resize(["clay", "sand", "loam", None], 150))
    table.iloc[::9, 1] = np.nan
    return table if has_classes else table.iloc[:, [0, 1, 2, 3, 5, 4]]


def done_up_to(name, has_classes=True, old="", new=""):
    assert old in PARTS[name]
    namespace = {"np": np, "data": flowers(has_classes), "has_classes": has_classes}
    for part in list(PARTS)[: list(PARTS).index(name) + 1]:
        run_cell(PARTS[part].replace(old, new) if part == name else PARTS[part], namespace)
    plt.close("all")
    return namespace


@pytest.mark.slow
@pytest.mark.parametrize("has_classes", [True, False])
def test_a_sound_project_passes(has_classes):
    namespace = done_up_to("project_figure", has_classes)
    for name in PARTS:
        passes(judge(name, namespace, marking=True))


ERRORS = {
    "project_test": [
        ("rows.drop(project_test.index)", "rows", "also a training row"),
        ("rows.sample(frac=0.3, random_state=1)", "rows[100:]", "shuffled"),
        ("rows = data", "rows = data.assign(n=range(150))", "numbers the rows"),
        ("rows = data", "rows = data.assign(code=data['species'].str[:2])", "another form"),
    ],
    "prepare_features": [
        ("a.std() or 1", "pd.concat([a, b]).std() or 1", "test rows leak"),
        ("(b - a.mean())", "(b - b.mean())", "test rows' own"),
        ("a.std() or 1", "1", "standardised"),
        ("b.fillna(a.median())", "b.fillna(0)", "median"),
        ("a.std() or 1", "a.std()", "NaN"),
        ("a.dropna().unique()", "a.dropna().unique()[1:]", "own 0/1 column"),
    ],
    "validation_scores": [
        ("rows.drop(held.index)", "rows", "rows that it was trained on"),
        ("np.random.default_rng(7).permutation", "np.arange", "shuffled"),
        ("default_rng(7)", "default_rng()", "Fix the seed"),
        ("rows.iloc[part]", "rows.iloc[order[:12]]", "more than once"),
        ("(rest.drop(columns=target), held.drop(columns=target))", "(rest, held)", "the target"),
        (
            "A, B = prepare_features(rest.drop(columns=target), held.drop(columns=target))",
            "X = rows.drop(columns=target); Z = prepare_features(X, X)[0]; "
            "A, B = np.delete(Z, part, axis=0), Z[part]",
            "inside the loop",
        ),
    ],
    "project_scores": [
        ("model, project_train,", "model, rows,", "Did test rows take part"),
        ("dummy.DummyClassifier()", "labkit.GaussianNB()", "DummyClassifier"),
        ("metrics.balanced_accuracy_score", "metrics.zero_one_loss", "Higher must be better"),
    ],
    "project_result": [
        ('.mean()[["kNN", "Linear"]].idxmax()', ".mean().drop('baseline').idxmin()", "chosen on"),
        ("list(project_test[project_target])", "sorted(project_test[project_target])", "in order"),
    ],
    "project_figure": [("(truth != guess)", "(truth == guess)", "share of wrong predictions")],
}


@pytest.mark.parametrize(
    ("name", "old", "new", "said"), [(name, *each) for name in ERRORS for each in ERRORS[name]]
)
def test_each_error_of_method_is_named(name, old, new, said):
    assert said in judge(name, done_up_to(name, True, old, new)).mistake


def test_the_last_rows_are_no_random_split():
    old = "rows.sample(frac=0.3, random_state=1)"
    namespace = done_up_to("project_test", False, old, "rows[110:]")
    assert "unbroken block" in judge("project_test", namespace).mistake


@pytest.mark.parametrize(
    ("seed", "fit_rows"), [(0, "project_train"), (None, "project_train"), (0, "rows")]
)
def test_a_tree_passes_unless_it_has_seen_the_test_rows(seed, fit_rows):
    old = "tree.DecisionTreeRegressor(max_depth=1)"
    new = f"tree.DecisionTreeRegressor(random_state={seed})"
    namespace = done_up_to("project_scores", False, old, new)
    chosen = "project_scores.loc[project_scores.Model != 'stump', 'Score'] -= 1\n"
    last = PARTS["project_result"].replace('"kNN", "Linear"', '"stump"')
    run_cell(chosen + last.replace("= project_train", f"= {fit_rows}"), namespace)
    result = judge("project_result", namespace)
    assert "train on" in result.mistake if fit_rows == "rows" else result


def test_training_on_the_test_rows_is_named():
    namespace = done_up_to("project_result", False, "fit_rows = project_train", "fit_rows = rows")
    assert "train on test rows" in judge("project_result", namespace).mistake
