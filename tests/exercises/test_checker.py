"""The general kinds of mistake, and the checker's manners."""

import pytest

from labkit import check, hint, ready, solution
from labkit.exercises.attempt import attempt
from labkit.exercises.catalogue import find_exercise, lab_of
from labkit.exercises.diagnosis import diagnose
from labkit.exercises.reference import right
from labkit.exercises.showing import example
from tests.exercises.learner import run_cell, written


def slope(body):
    return check(written(f"def slope_through_origin(x, y):\n    {body}\n"))


def diagnosis(source):
    """What is said of the outputs, without the wait for a repair search."""
    function = written(source)
    trials = attempt(find_exercise(function.__name__), function, fresh=True)
    return diagnose(function, sorted(trials, key=lambda trial: bool(trial.edge)))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return -(x @ y) / (x @ x)", "wrong sign"),
        ("return 3 * (x @ y) / (x @ x)", "always 3 times"),
        ("return 2 + (x @ y) / (x @ x)", "too large by 2"),
        ("return (x @ x) / (x @ y)", "1 divided by"),
        ("return np.mean(x * y) / (x @ x)", "divided by `len(x)`"),
        ("return round(x @ y / (x @ x), 2)", "rounded"),
        ("return np.array([x @ y / (x @ x)])", "should be a single value"),
        ("x @ y / (x @ x)", "returns nothing"),
        ("print(x @ y / (x @ x))", "prints but returns nothing"),
        ("return np.log(-x @ y)", "NaN"),
        ("y *= x; return y.sum() / (x @ x)", "changes its argument `y`"),
        ("return x @ yy / (x @ y)", "The line `return x @ yy / (x @ y)` raised NameError"),
        ("w = x @ y / (x @ x); raise NotImplementedError", "delete that line"),
        ("return x @ x / x.sum()", "never uses its argument `y`"),
        ("return (x @ y / (x @ x)).round", "a function, not its result"),
        ("return str(x @ y / (x @ x))", "is a `str`"),
        ("return x[1:] @ y[1:] / (x[1:] @ x[1:])", "leaves out the first entry of `x`"),
        ("return y[-1] / x[-1]", "the last entry of `x` alone"),
        ("return x @ y / (x ^ 2).sum()", "a power is written `**`"),
        ("import sys; sys.exit(x @ y)", "SystemExit"),
        ("assert len(x) != len(y)", "refuses input that is fine"),
    ],
)
def test_general_mistakes(body, words, capsys):
    assert words in diagnosis(f"def slope_through_origin(x, y):\n    {body}\n")
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def add_bias(X): return np.c_[np.ones(len(X)), X].T", "transposed"),
        ("def fit_line(x, y): return np.polyfit(x, y, 1)[0]", "should return 2 things"),
        ("def fit_line(y, x): return np.polyfit(x, y, 1)[::-1]", "parameters are in another order"),
        ("def fit_line(x): return x", "takes other parameters"),
        ("def smallest(values, k): return np.argsort(values)[:k] * 1.0", "whole numbers"),
        ("def quality_indexes(tp, fp, fn, tn): return dict(f1=tp + fp + fn + tn)", "Yours lacks"),
        ("def rows_where(X, y, label): return X[:, y == label]", "X[mask]"),
        ("def total_evidence(d, p): return np.log(p) + np.log(d).sum(axis=1)", "along the rows"),
        ("def total_evidence(d, p): return np.log(d).sum(axis=1) + np.log(p)", "along the rows"),
        ("def as_column(v): return np.squeeze(v)[:, None]", "not when the vector has a single"),
    ],
)
def test_mistakes_of_form(source, words):
    assert words in diagnosis(source)


@pytest.mark.slow
def test_it_does_not_guess():
    # The fault is in a helper, which the repair search never edits.
    source = "def odd(pair): return np.sin(np.dot(*pair))\n"
    result = check(written(source + "def slope_through_origin(x, y): return odd((x, y))"))
    assert (result.status, result.mistake) == ("wrong", None)
    assert all(label in repr(result) for label in ("x:", "y:", "you gave:", "expected:"))


@pytest.mark.parametrize("body", ["pass", "...", '"""To do."""', "raise NotImplementedError()"])
def test_a_blank_is_not_wrong(body):
    assert slope(body).status == "not attempted"


@pytest.mark.parametrize(
    ("body", "status"), [("raise NotImplementedError", "not attempted"), ("return x @ y", "wrong")]
)
def test_an_earlier_exercise_is_fixed_first(body, status):
    source = f"""
def slope_through_origin(x, y): {body}
def helper(x, y): return slope_through_origin(x - x.mean(), y - y.mean())
def fit_line(x, y): return y.mean() - helper(x, y) * x.mean(), helper(x, y)
"""
    mistake = check(written(source)).mistake
    assert mistake == f"It uses `slope_through_origin`, which is {status}. Fix that one first."


def test_an_earlier_list_that_is_used_as_an_array_is_named():
    source = """
def normal_equations(X, y): return np.linalg.lstsq(X, y)[0].tolist()
def holdout_errors(X, y, train_rows):
    squared = (X @ normal_equations(X[train_rows], y[train_rows]).T - y) ** 2
    return squared[train_rows].mean(), np.delete(squared, train_rows).mean()
"""
    assert "`normal_equations` returns a list" in check(written(source)).mistake


@pytest.mark.slow
def test_a_learners_text_stays_text():
    page = slope("raise ValueError(f'<script>{x}{y}')")._repr_html_()
    assert "<script>" not in page and "&lt;script&gt;" in page


def test_under_nbgrader_only_a_pass_does_not_raise(monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert slope("return x @ y / (x @ x)").status == "passed"
    with pytest.raises(AssertionError, match="not attempted"):
        slope("pass")


def test_ready_names_what_it_waits_on(capsys):
    good, bad = written("def spread(v): return np.ptp(v)"), written("def as_column(v): return v")
    assert ready(good)
    assert not ready(good, bad)
    assert capsys.readouterr().out.startswith("This cell waits on `as_column` (wrong).")


@pytest.mark.parametrize(
    ("command", "given", "words"),
    [
        (check, 3, "with no brackets"),
        (check, "fitline", "did you mean `fit_line`"),
        (check, "fit_line", "Nothing is called `fit_line` yet"),
        (hint, "fitline", "did you mean `fit_line`"),
        (hint, 1.2, "Questions have no hints"),
        (solution, "1.99", "no question 1.99"),
    ],
)
def test_misuse_is_explained(command, given, words):
    assert words in repr(command(given))


def test_hints_come_a_step_at_a_time():
    assert [len(hint("drop_column").sentences) for _ in range(4)] == [1, 2, 3, 3]


def test_solutions_and_answers_come_from_the_notebook():
    (code,) = solution("add_bias").values.values()
    assert "###" not in code
    assert check(written(code)).status == "passed"
    assert solution("1.2").data.startswith("**Answer 1.2.**")


def test_a_variable_that_hides_a_builtin_is_blamed_and_no_line():
    result = check(run_cell("def spread(v): return max(v) - min(v)\nmax = 3")["spread"])
    assert "variable called `max`" in result.mistake
    assert result.lines == []


def test_a_name_made_inside_a_part_leads_to_that_part():
    assert "the part called `train_network`" in repr(hint("xor_figure"))


@pytest.mark.parametrize(
    "ending",
    [
        "np.array([each for each in winners])",
        "list(map(int, winners))",
        "np.vectorize(int)(winners)",
        "np.apply_along_axis(max, 1, winners[:, None])",
    ],
)
def test_a_loop_fails_a_part_that_asks_for_none(ending):
    body = lab_of("vote_on_all").solutions["vote_on_all"].replace("return", "winners =")
    assert check(written(f"{body}\n    return winners"))
    assert "asks for no loop" in check(written(f"{body}\n    return {ending}")).mistake


def test_a_loop_is_only_remarked_on_in_an_exercise():
    body = "return [((1.0 * B - a) ** 2).sum(axis=1) for a in A]"
    result = check(written(f"def squared_distances(A, B):\n    {body}"))
    assert result.status == "passed"
    assert "has a loop" in repr(result)


def test_a_dictionary_is_shown_in_the_expected_order():
    def backwards(*arguments):
        return dict(reversed(right.backpropagate(*arguments).items())) | {"extra": 0}

    shown = example(attempt(find_exercise("backpropagate"), backwards)[0])
    assert shown["you gave"] == shown["expected"] + "\nextra = 0"
