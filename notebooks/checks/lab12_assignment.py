"""Lab 12's project. The table is the learner's own, so these ask what must hold for any table."""

from copy import deepcopy
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from sklearn.base import BaseEstimator, is_classifier
from sklearn.dummy import DummyClassifier, DummyRegressor

from labkit.arrays import Floats
from labkit.exercises.earlier import replaced
from labkit.exercises.figures import shows
from labkit.exercises.task import Task, Work, require
from labkit.exercises.tidy import tidy

FOLDS = 5
# A check trains a model again only if that is quick, and gives the same model each time.
QUICK_MODELS = {
    *("LinearRegression", "Ridge", "LogisticRegression", "GaussianNB"),
    *("KNeighborsClassifier", "KNeighborsRegressor"),
}
QUICK_CELLS = 50_000
# These are quick on a small table, and give the same model each time only if they have a seed.
SEEDED_MODELS = ("DecisionTree", "RandomForest", "GradientBoosting", "Adaline")
SEEDED_CELLS = 10_000


def _rows(work: Work) -> tuple[pd.DataFrame, pd.DataFrame, Any]:
    train, test, target = (work[f"project_{each}"] for each in ("train", "test", "target"))
    for name, rows in [("project_train", train), ("project_test", test)]:
        require(isinstance(rows, pd.DataFrame), f"`{name}` should be a `pd.DataFrame`.")
        require(
            isinstance(target, str | int) and target in rows,
            f"`{name}` should still hold the target, and `project_target` the name of that column.",
        )
    return train, test, target


def _inspect_split(work: Work) -> None:
    train, test, target = _rows(work)
    require(set(train) == set(test), "The training and test rows should have the same columns.")
    require(train.shape[1] > 1, "There is no feature left beside the target.")
    table = pd.concat([train, test])
    require(table[target].notna().all(), "Some rows have no target. Leave them out.")
    require(
        train.index.intersection(test.index).empty,
        "Some rows have the same index in both parts. Is a test row also a training row? If you "
        "reset the index, do not: it shows where each row came from.",
    )
    share = len(test) / len(table)
    require(0.1 <= share <= 0.4, f"The test rows are {share:.0%} of all. Hold out about a quarter.")
    if not is_numeric_dtype(table[target]):
        counts = table[target].value_counts()
        common = counts.index[counts >= 50]
        for rows, part in [(train, "training"), (test, "test")]:
            for name in common.difference(rows[target].unique()):
                require(False, f"No {part} row is of class {name!r}. Were the rows shuffled?")
    if table.index.dtype.kind in "iu":
        changes = np.count_nonzero(np.diff(table.index.sort_values().isin(test.index)))
        require(
            changes > 2 or len(table) < 50,
            "By their index, the test rows are one unbroken block of the table, which may be "
            "sorted. Are they drawn at random? If you shuffle first, keep each row's index.",
        )
    for name, column in table.drop(columns=target).items():
        require(
            not _is_target_again(column, table[target]),
            f"{name!r} is the target in another form, so it leaks the answer. Drop it.",
        )
        require(
            table.shape[1] == 2 or not _counts_rows(column),
            f"{name!r} just numbers the rows, which leaks the answer in a sorted file. Drop it.",
        )


def _is_target_again(column: pd.Series, y: pd.Series) -> bool:
    if len(y) < 30:
        return False
    if is_numeric_dtype(column) and is_numeric_dtype(y) and abs(column.corr(y)) > 1 - 1e-9:
        return column.count() > len(y) / 2
    pairs = len(set(zip(pd.factorize(column)[0], y)))
    return pairs == column.nunique(dropna=False) == y.nunique() <= len(y) / 5


def _counts_rows(column: pd.Series) -> bool:
    is_count = column.dtype.kind in "iu" and column.is_unique and 0 <= column.min() <= 1
    return is_count and len(column) >= max(30, 0.9 * column.max())


def _inspect_preparing(work: Work) -> None:
    def prepared(train: pd.DataFrame, test: pd.DataFrame) -> list[Floats]:
        result = work.run(train, test)
        require(
            isinstance(result, tuple | list) and len(result) == 2,
            "It should return two arrays: the training rows' and the test rows'.",
        )
        dense = [each.toarray() if hasattr(each, "toarray") else each for each in result]
        A, B = (np.asarray(each, dtype=float) for each in dense)
        require(
            A.ndim == B.ndim == 2 and (len(A), len(B)) == (len(train), len(test)),
            f"It was given {len(train)} training and {len(test)} test rows, and returns shapes "
            f"{A.shape} and {B.shape}. Every row should stay, gaps or not.",
        )
        require(
            A.shape[1] == B.shape[1],
            f"The training rows get {A.shape[1]} columns, and the test rows {B.shape[1]}. Do the "
            "levels come from the training rows alone?",
        )
        require(np.isfinite(A).all() and np.isfinite(B).all(), "Its result holds NaN or infinity.")
        return [A, B]

    table = pd.DataFrame(
        {
            "height": work.rng.normal(170, 10, 40),
            "town": np.resize(["Ayr", "Bath", "Cork"], 40),
            "income": work.rng.lognormal(10, 1, 40),
        },
        index=work.rng.permutation(40) + 100,
    )
    train, test = table[:30], table[30:]
    A, B = prepared(train, test)
    odd = test.copy()
    odd.iloc[-1] = [900.0, "Derry", 1e9]
    odd_A, odd_B = prepared(train, odd)
    require(
        _same(A, odd_A),
        "Changing one test row changes the training rows' result, so the test rows leak. Are the "
        "medians, scales and levels learned from the training rows alone?",
    )
    require(
        _same(B[:-1], odd_B[:-1]) and _same(A[:7], prepared(train, train[:7])[1]),
        "A test row's result depends on the other test rows. Is each treated with the training "
        "rows' means, spreads and levels, and not with the test rows' own?",
    )
    towns = prepared(train[["town"]], train[["town"]][:3])[1]
    apart = np.linalg.norm(towns - np.roll(towns, 1, axis=0), axis=1)
    require(
        apart.min() > 0 and np.allclose(apart, apart[0]),
        "Three towns do not come out equally far apart. Does each level get its own 0/1 column?",
    )
    incomes = train[["income"]].copy()
    incomes.iloc[::7] = np.nan
    later = pd.DataFrame({"income": [np.nan, incomes["income"].median(), 1e9]})
    A, B = prepared(incomes, later)
    require(
        A.shape[1] == 1 and abs(A.mean()) < 0.1 and 0.85 < A.std() < 1.1,
        "A numeric feature should become one column, with a mean of 0 and a standard deviation of "
        "1 on the training rows. Is it standardised, after its gaps are imputed?",
    )
    require(
        np.allclose([B[0], A[0]], B[1]),
        "A missing number does not come out as the training rows' median does. Is that what fills "
        "the gaps, in both parts?",
    )
    awkward = train.assign(town=train["town"].mask(train["height"] > 172), ones=1.0)
    prepared(awkward, awkward[:5])


def _same(A: Floats, B: Floats) -> bool:
    return A.shape == B.shape and np.allclose(A, B)


def _standardised(train: pd.DataFrame, test: pd.DataFrame) -> tuple[Floats, Floats]:
    A, B = np.asarray(train, dtype=float), np.asarray(test, dtype=float)
    return (A - A.mean(axis=0)) / A.std(axis=0), (B - A.mean(axis=0)) / A.std(axis=0)


def _inspect_validation(work: Work) -> None:
    # A row is known by its rank in the one feature, which standardising leaves alone.
    x, y = np.sort(work.rng.lognormal(size=60)), np.repeat([0, 1, 2], 20)
    table = pd.DataFrame({"kind": y, "x": x}, index=work.rng.permutation(60) + 100)
    folds: list[tuple[Floats, Floats, Floats]] = []
    scored: list[tuple[Floats, Floats]] = []

    class Spy(BaseEstimator):
        def fit(self, X: Any, y: Any) -> Self:
            self.seen_ = np.asarray(X, dtype=float), np.asarray(y)
            require(self.seen_[0].shape[1] == 1, "The model is given the target as a feature.")
            return self

        def predict(self, X: Any) -> Floats:
            folds.append((self.seen_[0].ravel(), self.seen_[1], np.ravel(X).astype(float)))
            return np.full(len(X), -1)

    def score(truth: Any, predicted: Any) -> float:
        scored.append((np.asarray(truth), np.asarray(predicted)))
        return len(scored) / 8

    with replaced(work.namespace, {"prepare_features": _standardised}):
        scores = work.run(Spy(), table, "kind", score)
        require(len(folds) == FOLDS, f"The model predicts {len(folds)} times, and not once a fold.")
        require(len(scored) == FOLDS, "It should call `score` once for each fold.")
        work.run(Spy(), table, "kind", score)
    held_out = [_held_out_rows(*fold, x, y) for fold in folds]
    require(
        sorted(np.concatenate(held_out[:FOLDS])) == list(range(len(x))),
        "Some rows are held out more than once, and others never. Each belongs to one fold.",
    )
    require(
        any(np.ptp(rows) >= len(rows) for rows in held_out),
        "Each fold is a run of neighbouring rows, and this table is sorted by class. Are the rows "
        "shuffled first?",
    )
    require(
        all(set(a) == set(b) for a, b in zip(held_out, held_out[FOLDS:])),
        "A second call draws other folds, so models would not meet the same ones. Fix the seed.",
    )
    for rows, (truth, predicted) in zip(held_out, scored):
        require(
            np.array_equal(truth, y[rows]) and (predicted == -1).all(),
            "`score` should get the held-out rows' targets first, and the predictions second.",
        )
    require(
        _same(np.asarray(scores, dtype=float), np.arange(1, FOLDS + 1) / 8),
        "It should return the five scores themselves, in order.",
    )


def _held_out_rows(fitted: Floats, targets: Floats, asked: Floats, x: Floats, y: Floats) -> Any:
    both = np.concatenate([fitted, asked])
    require(
        len(fitted) < len(x) and not np.isin(asked, fitted).any(),
        "The model is scored on rows that it was trained on. Is the held-out fold kept out?",
    )
    require(len(both) == len(x), "In each round, every row should be trained on or held out.")
    require(
        abs(fitted.mean()) < 1e-6 and np.corrcoef(np.sort(both), x)[0, 1] > 1 - 1e-9,
        "The features are not standardised by that round's training rows. Is `prepare_features` "
        "called inside the loop, on the other folds and the held-out one?",
    )
    rows = np.argsort(np.argsort(both))
    require(np.array_equal(targets, y[rows[: len(fitted)]]), "Rows get other rows' targets.")
    return rows[len(fitted) :]


def _scores(work: Work) -> pd.DataFrame:
    models = work["project_models"]
    require(isinstance(models, dict), "`project_models` should be a dict, from names to models.")
    return tidy(work["project_scores"], {"model": list(models), "fold": None}, ["score"])


def _is_quick(model: Any, train: pd.DataFrame) -> bool:
    name = type(model).__name__
    if name.startswith(SEEDED_MODELS):
        return isinstance(model.random_state, int) and train.size <= SEEDED_CELLS
    return name in QUICK_MODELS and train.size <= QUICK_CELLS


def _inspect_scores(work: Work) -> None:
    (train, _, target), table, models = _rows(work), _scores(work), work["project_models"]
    is_dummy = {n: isinstance(m, DummyClassifier | DummyRegressor) for n, m in models.items()}
    require(
        is_dummy.get("baseline"),
        '`project_models["baseline"]` should be a `DummyClassifier` or a `DummyRegressor`.',
    )
    require(len(models) - sum(is_dummy.values()) >= 3, "It needs three models beside the baseline.")
    counts = table.groupby("model")["score"].count().reindex(list(models))
    require((counts == FOLDS).all(), f"Each model needs {FOLDS} scores, none of them NaN.")
    y = train[target].to_numpy()
    wrong = np.resize(y[y != y[0]], len(y))
    require(
        work.run_other("project_score", y, y) > work.run_other("project_score", y, wrong),
        "`project_score` gives perfect predictions no more than wrong ones. Higher must be better.",
    )
    quick = [name for name in models if _is_quick(models[name], train)]
    for name in quick[:1]:
        again = work.run_other(
            "validation_scores", models[name], train, target, work["project_score"]
        )
        require(
            np.allclose(sorted(table.loc[table["model"] == name, "score"]), sorted(again), 0, 6e-3),
            f"The scores of {name!r} are not those of your `validation_scores` on `project_train`. "
            "Did test rows take part, or has an earlier cell changed since this one ran?",
        )


def _result(work: Work) -> pd.DataFrame:
    result = pd.DataFrame(work["project_result"])
    require({"truth", "predicted"} <= set(result), "It needs the columns `truth` and `predicted`.")
    return result


def _inspect_result(work: Work) -> None:
    (train, test, target), result, choice = _rows(work), _result(work), work["project_choice"]
    scores = _scores(work).groupby("model")["score"]
    means = scores.mean()
    require(
        isinstance(choice, str) and choice in means,
        "`project_choice` should be one of the names in `project_models`.",
    )
    require(
        means[choice] >= means.max() - scores.std()[means.idxmax()] - 1e-9,
        f"In `project_scores`, {choice!r} is more than a standard deviation behind "
        f"{means.idxmax()!r}. Was it chosen on the test rows?",
    )
    require(
        list(result["truth"]) == list(test[target]) and result["predicted"].notna().all(),
        "It needs a row for each test row, in order, with its target and a prediction. (Given "
        "Series, pandas matches them by their index.)",
    )
    if _is_quick(model := work["project_models"][choice], train):
        A, B = work.run_other(
            "prepare_features", train.drop(columns=target), test.drop(columns=target)
        )
        expected, got = deepcopy(model).fit(A, train[target]).predict(B), result["predicted"]
        agree = got == expected if is_classifier(model) else np.isclose(got, expected, 1e-3, 6e-3)
        require(
            agree.all(),
            f"These are not the predictions of {choice!r} trained on all of `project_train`. Did "
            "it train on test rows, or is it still fitted to the last fold?",
        )


def _inspect_figure(work: Work) -> None:
    result, groups = _result(work), np.asarray(work["project_groups"], dtype=object)
    require(groups.shape == (len(result),), "`project_groups` needs one entry for each test row.")
    codes, names = pd.factorize(groups)
    require(2 <= len(names) <= 30, f"There are {len(names)} groups. Make from 2 to 30.")
    truth, predicted = result["truth"], result["predicted"]
    if is_classifier(work["project_models"]["baseline"]):
        errors, measure = truth != predicted, "share of wrong predictions"
    else:
        errors, measure = (truth - predicted).abs(), "mean absolute error"
    require(
        shows(work.value, errors[codes >= 0].groupby(codes[codes >= 0]).mean()),
        f"It does not show the {measure} in each of your `project_groups`.",
    )


PROJECT_TEST = Task(
    "project_test",
    _inspect_split,
    hints=[
        "Read the file, drop the columns that would leak and the rows with no target, then split.",
        "`table.drop(columns=[...])` and `table.dropna(subset=[project_target])` do the dropping.",
        "`project_train, project_test = train_test_split(rows, test_size=0.25, random_state=0)`, "
        "from `sklearn.model_selection`. For classes, add `stratify=rows[project_target]`.",
    ],
)

PREPARE_FEATURES = Task(
    "prepare_features",
    _inspect_preparing,
    hints=[
        "Take one column at a time. Learn what you need from `train`, and apply it to both parts.",
        "`train.select_dtypes('number')` gives the numeric features. A categorical one needs "
        "`column == level` for each level of the training rows; an unseen level matches none.",
        "With scikit-learn: a `ColumnTransformer` of `SimpleImputer(strategy='median')` and "
        "`StandardScaler()` for the numeric features, and `OneHotEncoder(handle_unknown='ignore', "
        "sparse_output=False)` for the rest. Call `fit_transform(train)`, then `transform(test)`.",
    ],
)

VALIDATION_SCORES = Task(
    "validation_scores",
    _inspect_validation,
    hints=[
        "Each round is a small project of its own: prepare, fit, predict and score.",
        "`KFold(5, shuffle=True, random_state=0).split(rows)` gives positions, for `.iloc`.",
        "In the loop: `A, B = prepare_features(X.iloc[kept], X.iloc[held])`, then "
        "`score(y.iloc[held], model.fit(A, y.iloc[kept]).predict(B))`.",
    ],
    forbids=["cross_val_score", "cross_validate"],
)

PROJECT_SCORES = Task(
    "project_scores",
    _inspect_scores,
    hints=[
        "Loop over `project_models.items()`, and call `validation_scores` on `project_train`.",
        "`project_score = r2_score` stores the function itself: no brackets.",
        'Collect `{"model": name, "fold": fold, "score": value}` for each of the five scores, and '
        "give the list to `pd.DataFrame`.",
    ],
)

PROJECT_RESULT = Task(
    "project_result",
    _inspect_result,
    hints=[
        "Choose from `project_scores` alone. Then train once more, now on all the training rows.",
        '`project_scores.groupby("model")["score"].mean().idxmax()` is the best mean\'s name.',
        "Prepare the features of `project_train` and `project_test`, fit, and make "
        '`pd.DataFrame({"truth": project_test[project_target], "predicted": model.predict(B)})`.',
    ],
)

PROJECT_FIGURE = Task(
    "project_figure",
    _inspect_figure,
    hints=[
        "First find each test row's error, and then average the errors within each group.",
        "A categorical column of `project_test` is a grouping already, and `pd.qcut(column, 4)` "
        "makes one of a numeric column.",
        "`by_group = errors.groupby(project_groups).mean()`, then "
        "`ax.barh(by_group.index.astype(str), by_group)`, and label the axes.",
    ],
)
