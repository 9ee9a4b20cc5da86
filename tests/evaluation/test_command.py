import json
import re
import shlex
import sys
from io import BytesIO, TextIOWrapper

import pytest

from labkit.cli import main
from labkit.evaluation import catalogue
from labkit.evaluation.command import with_flags
from labkit.paths import DATA

pytestmark = pytest.mark.filterwarnings("error")
IRIS = (DATA / "iris.csv").read_text()


@pytest.fixture
def evaluate(tmp_path, capsys):
    """The exit code and the output, for a path or for a file's text."""

    def evaluate(file, *options):
        if isinstance(file, str):
            (tmp_path / "table.csv").write_text(file)
            file = tmp_path / "table.csv"
        code = main(["evaluate", str(file), *options])
        out, err = capsys.readouterr()
        return code, err if code else out

    return evaluate


def accuracy(out, model):
    return float(re.search(rf"(?m)^{model} +([\d.]+)% ± ", out)[1])


def test_one_model_with_its_baseline_spread_and_confusion_matrix(evaluate):
    _, out = evaluate(IRIS, "--model", "spemann", "--train", "0.7")
    assert "105 rows to train and 45 to test" in out
    assert accuracy(out, "baseline") == 33.3 and 90 < accuracy(out, "spemann") < 97
    matrix = [list(map(int, line.split()[1:])) for line in out.splitlines()[-3:]]
    assert list(map(sum, matrix)) == [150] * 3
    assert round(sum(matrix[i][i] for i in range(3)) / 4.5, 1) == accuracy(out, "spemann")
    assert evaluate(IRIS, "--model", "spemann")[1] == out
    assert evaluate(IRIS, "--model", "spemann", "--seed", "50")[1] != out


def test_a_messy_file_scores_as_the_clean_one(evaluate):
    messy = "My flowers\n\n" + IRIS.replace(",", ";").replace(".", ",") + ";;;;\n"
    messy = messy.replace("virginica", "Virginica").replace("setosa", " SETOSA", 3)
    (_, clean), (_, out) = evaluate(IRIS, "--repeats", "2"), evaluate(messy, "--repeats", "2")
    assert out.partition("random splits")[2] == clean.partition("random splits")[2] != ""
    assert "'SETOSA' as 'setosa'" in out


def test_regression_without_tensorflow(evaluate, monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorflow", None)
    _, out = evaluate(DATA / "mtcars.csv")
    assert re.search(r"model +MSE +R²\nbaseline .*\nlinear ", out)
    assert "TensorFlow, which is not installed" in out


def test_many_classes_give_the_commonest_confusions(evaluate):
    text = "x,y\n" + "".join(f"{i % 7 / 3},c{i % 40}\n" for i in range(200))
    assert "taken for" in evaluate(text, "--model", "knn", "--repeats", "1")[1]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", [], "empty"),
        ("\1\2\3" * 9, [], "binary"),
        (IRIS + "1,2\n", [], "line 152"),
        (IRIS[: IRIS.index("7.0")], [], "single class"),
        (IRIS, ["--target", "colour"], "no column 'colour'"),
        (IRIS, ["--model", "tree"], "no model 'tree'"),
        (IRIS, ["--model", "linear"], "--task regression"),
        (IRIS, ["--train", "70"], "between 0 and 1"),
        (IRIS, ["--repeats", "0"], "repeats"),
    ],
    ids=range(9),
)
def test_a_fault_is_one_line(evaluate, text, options, cause):
    code, err = evaluate(text, *options)
    assert code == 1 and cause in err and err.count("\n") == 1


def test_the_advice_can_be_pasted_back(evaluate):
    text = IRIS.replace("4.9", "-it's $5", 1)
    advice = re.search(r"pass (--missing.*) to leave", evaluate(text)[1])[1]
    code, out = evaluate(text, "--model", "knn", *shlex.split(advice))
    assert code == 0 and "1 missing cell" in out
    assert with_flags("pass header=False or skip=2.") == "pass --no-header or --skip 2."


def test_output_survives_a_narrow_encoding(evaluate, monkeypatch):
    monkeypatch.setattr("sys.stdout", pipe := TextIOWrapper(BytesIO(), "ascii"))
    assert evaluate(IRIS, "--model", "knn")[0] == 0
    assert b"Confusion matrix" in pipe.buffer.getvalue()


def test_help_names_every_model(capsys):
    with pytest.raises(SystemExit):
        main(["evaluate", "--help"])
    words = re.findall(r"[\w-]+", re.sub(r"-\n +", "-", capsys.readouterr().out))
    assert set(catalogue.MODELS) <= set(words)


@pytest.mark.slow
def test_every_real_file_is_given_its_task(evaluate, tables):
    for name, expected in json.loads((tables / "expected.json").read_text()).items():
        if (target := expected["target_index"]) is not None:
            code, out = evaluate(tables / name, "--target", str(target + 1), "--repeats", "1")
            assert code == 0 and f": {expected['task'].title()} on" in out, name


def test_the_traps_in_real_files(evaluate, tables):
    _, plain = evaluate(tables / "iris.data", "--model", "knn")
    _, with_id = evaluate(tables / "iris-with-id.csv", "--model", "knn")
    assert "Left out 'Id'" in with_id and accuracy(with_id, "knn") == accuracy(plain, "knn")
    assert "--target 'column 1'" in evaluate(tables / "wine.data")[1]
    assert "--target" in evaluate(tables / "auto-mpg.data")[1]
    assert "--decimal '.'" in evaluate(tables / "beer-decimal-commas.csv")[1]
