import re

import numpy as np
import pandas as pd
import pytest

from labkit import datasets, read_table
from labkit.evaluation import pose_problem

IRIS = datasets.load_iris()
RNG = np.random.default_rng(0)


def notes(problem):
    return "\n".join(problem.notes)


@pytest.mark.parametrize("target", ["petal width (cm)", " PETAL width (cm)", 4, "4", -2])
def test_the_target_by_name_or_number(target):
    problem = pose_problem(IRIS, target)
    assert problem.y.name == "petal width (cm)" and not problem.has_classes
    assert problem.categorical == ["species"]


@pytest.mark.parametrize(
    ("values", "has_classes"),
    [
        ([2, 4], True),
        ([1, 2, 3], True),
        (range(10), True),
        (range(3, 9), False),
        ([0.5, 1, 2], False),
    ],
)
def test_numbers_are_classes_if_they_look_like_codes(values, has_classes):
    table = IRIS.assign(species=np.resize(list(values), 150))
    assert pose_problem(table).has_classes == has_classes
    other = "regression" if has_classes else "classification"
    assert f"task='{other}'" in notes(pose_problem(table))
    assert pose_problem(table, task=other).has_classes != has_classes


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("n", range(150), "row ids"),
        ("n", RNG.permutation(170)[:150], "row ids"),
        ("PatientID", np.arange(150) // 2 * 37, "row ids"),
        ("column 1", RNG.integers(10**5, 10**7, 150), "row ids"),
        ("column 1", RNG.permutation(900)[:150], "row ids"),
        ("patient", 1000 + np.cumsum(RNG.integers(1, 40, 150)), "row ids"),
        ("n", 1000 + np.cumsum(RNG.integers(1, 40, 150)), "one class after another"),
        ("Matrikelnummer", np.arange(150) * 7, "row ids"),
        ("who", [f"plant {i % 140}" for i in range(150)], "names"),
        ("when", pd.date_range("2024-01-01", periods=150), "dates"),
        ("when", ["01/02/2024", "02/02/2024"] * 75, "dates"),
        ("ones", 1, "never varies"),
        ("blank", np.nan, "empty"),
    ],
)
def test_columns_that_cannot_teach_are_left_out_with_a_note(name, values, reason):
    table = IRIS.assign(**{name: values})
    for rows in (table, table.sample(frac=1, random_state=0)):
        problem = pose_problem(rows, "species")
        assert list(problem.X) == list(IRIS)[:4]
        assert any(repr(name) in note and reason in note for note in problem.notes)


def test_measurements_are_not_taken_for_ids():
    table = IRIS.assign(**{"heat index": RNG.integers(60, 110, 150), "acid": RNG.random(150)})
    assert pose_problem(table, "species").X.shape[1] == 6
    line = pd.DataFrame({"year": range(1990, 2020), "sales": RNG.random(30)})
    assert list(pose_problem(line).X) == ["year"]


def test_keep_and_drop():
    problem = pose_problem(IRIS.assign(id=range(150)), "species", keep="id", drop=[1, 2, 3])
    assert list(problem.X) == ["petal width (cm)", "id"]


def test_points_to_a_likelier_target():
    class_first = datasets.load_wine().iloc[:, np.roll(range(14), 1)]
    assert "target='cultivar'" in notes(pose_problem(class_first))
    assert "wrong target" not in notes(pose_problem(class_first, "proline"))
    assert "wrong target" not in notes(pose_problem(IRIS))


def test_says_what_it_did_about_gaps_rare_classes_copies_and_leaks():
    table = pd.concat([IRIS.assign(code=pd.factorize(IRIS["species"])[0])] * 2, ignore_index=True)
    assert "'code' gives the target away" in notes(pose_problem(table, "species"))
    table.iloc[0, 0] = np.inf
    table.loc[1:5, "species"] = [None, "lone", "rare", "rare", "rare"]
    before = table.copy()
    problem = pose_problem(table, "species")
    assert len(problem.y) == 298 and table.equals(before)
    for said in [
        "1 missing cell",
        "1 row with no target",
        "split: 'lone'",
        "test: 'rare'",
        "repeat",
    ]:
        assert said in notes(problem)


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        (IRIS[:50], {}, "single class"),
        (IRIS[:51], {}, "two classes"),
        (IRIS, {"target": "colour"}, "no column 'colour'"),
        (IRIS, {"target": 0}, "from 1 to 5"),
        (IRIS, {"task": "regression"}, "needs numbers"),
        (IRIS, {"task": "clustering"}, "task must be"),
        (IRIS, {"drop": [1, 2, 3, 4]}, "No column is left"),
        (IRIS[["species"]], {}, "at least one other column"),
        (IRIS.iloc[:3, :2], {}, "only 3"),
        (IRIS.assign(remark=["late", "redo", None, None, None] * 30), {}, "empty in 90 of 150"),
        (IRIS.assign(id=range(150)), {}, "row ids.*target="),
        (pd.DataFrame({"x": RNG.random(900), "y": list(map(str, range(300))) * 3}), {}, "limit"),
    ],
)
def test_refusals(table, options, cause):
    with pytest.raises(ValueError, match=cause):
        pose_problem(table, **options)


@pytest.mark.parametrize(
    ("table", "said"),
    [
        (IRIS.assign(inches=(IRIS.iloc[:, 2] / 2.54).round(3)), "'petal length (cm)' gives"),
        (IRIS.assign(total=IRIS.iloc[:, 0] + IRIS.iloc[:, 1]), "'sepal width (cm)'. If it was"),
        (pd.get_dummies(IRIS, dtype=int), "exactly from 'species_setosa', 'species_versicolor'."),
        (IRIS.assign(plant=np.arange(150) // 5).iloc[:, [0, 5, 4]], "'plant' gives"),
        (IRIS.replace(7.9, -999), "pass missing='-999'"),
    ],
)
def test_warns_of_what_would_falsify_the_scores(table, said):
    assert said in notes(pose_problem(table))


@pytest.mark.parametrize("name", ["iris", "wine", "mtcars", "weather"])
def test_clean_tables_raise_no_false_alarm(name):
    said = notes(pose_problem(getattr(datasets, f"load_{name}")()))
    assert "drop=" not in said and "missing=" not in said


@pytest.mark.parametrize("area", [np.cumsum(RNG.integers(1, 30, 200)) + 500, np.arange(50, 250)])
def test_a_sorted_measurement_is_a_feature(area):
    table = pd.DataFrame({"area": area, "age": RNG.random(200), "price": RNG.normal(area, 5)})
    assert list(pose_problem(table).X) == ["area", "age"]


def test_classes_that_lie_well_apart_are_not_numbered_rows():
    grams = [*RNG.permutation(90)[:20] + 10, *RNG.permutation(900)[:20] + 4000]
    table = pd.DataFrame({"grams": grams, "animal": np.repeat(["mouse", "cat"], 20)})
    assert list(pose_problem(table).X) == ["grams"]


@pytest.mark.parametrize("code", [-200, -999, -1, 9999])
@pytest.mark.parametrize("target_mean", [30, 900])
def test_a_far_round_value_that_recurs_is_missing(code, target_mean):
    rng = np.random.default_rng(0)
    clean = pd.DataFrame(rng.normal([1000, 800, target_mean], [150, 150, 5], (300, 3)).round(1))
    clean = clean.mask(rng.random(clean.shape) < 0.1)
    problem, expected = pose_problem(clean.fillna(code)), clean.dropna(subset=2).to_numpy()
    np.testing.assert_array_equal(problem.X.join(problem.y), expected)
    assert f"Took {code} for a missing value" in notes(problem)
    assert len(pose_problem(clean.fillna(code), keep="0").y) == 300


@pytest.mark.parametrize(
    "values",
    [[0, 1, 3, 10, 30, 100, 1000], [0, 0, 0, *range(900, 920)], [*range(960, 1000), 999, 999]],
    ids=["doses", "zeros", "prices"],
)
def test_round_measurements_stay(values):
    assert pose_problem(IRIS.assign(x=np.resize(values, 150)), "species").X["x"].count() == 150


@pytest.mark.parametrize("target", ["species", "petal width (cm)"])
def test_a_nearly_empty_column_gives_nothing_away(target):
    table = IRIS.assign(remark=pd.Series({0: "late", 149: "redo"}), n=pd.Series({0: 1.5, 149: 4}))
    assert "away" not in notes(pose_problem(table, target))


def test_a_column_filled_for_one_class_alone_gives_it_away():
    table = pd.DataFrame({"x": RNG.random(90), "ward": ["A", "B"] * 10 + [None] * 70})
    assert "'ward' gives" in notes(pose_problem(table.assign(ill=table["ward"].notna())))


def test_a_note_says_which_function_takes_its_advice(tmp_path):
    (path := tmp_path / "t.csv").write_text(
        IRIS.replace(7.9, -999).to_csv(index=False) + "5,3,1,1,Setosa"
    )
    said = notes(pose_problem(table := read_table(path)))
    assert re.search(r"(?m)^read_table: .*pass text=", said) and "pass missing='-999'" in said
    assert pose_problem(table, missing="-999").X.isna().sum().tolist() == [1, 0, 0, 0]


def test_a_code_for_missing_counts_in_a_column_of_few_values_too():
    table = IRIS.assign(species=pd.factorize(IRIS["species"])[0])
    table.iloc[::10] = -999
    assert sorted(set(pose_problem(table).y)) == [0, 1, 2]
