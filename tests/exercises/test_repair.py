"""The search for the faulty line: what it finds, what it says, and what it leaves untouched."""

from functools import partial

import numpy as np
import pytest

from labkit import check, hint
from labkit.exercises.checker import judge
from labkit.exercises.repair.isolation import isolated
from tests.exercises.learner import run_cell, solved_up_to, written

DISTANCES = """def distances(train, point):
    found = []
    for row in train:
        total = 0
        for j in range(len(point)):
            total += (row[j] - point[j]) ** 2
        found.append(np.sqrt(total))
    return found
"""
MAJORITY = """def majority(labels):
    most = 0
    for label in labels:
        votes = list(labels).count(label)
        if votes > most:
            winner = label
    return winner
"""
NOT_RESET = DISTANCES.replace("        total = 0\n", "").replace("[]\n", "[]\n    total = 0\n")


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        (NOT_RESET, [3]),
        (DISTANCES.replace("+=", "="), [6]),
        (DISTANCES.replace("len(point)", "len(point) - 1"), [5]),
        (DISTANCES.replace("    return", "        return"), [8]),
        (DISTANCES.replace("(total)", "(totl)"), [7]),
        (DISTANCES.replace("+=", "=").replace("np.sqrt(total)", "total"), [6, 7]),
        ("x = 1\n@np.errstate(all='ignore')\n" + MAJORITY, [5]),
        (MAJORITY, [5]),
    ],
)
def test_each_slip_gets_its_line(source, lines):
    assert check(written(source)).lines == lines


def test_the_line_is_marked_but_only_a_hint_gives_the_fix():
    result = check(written(MAJORITY))
    assert "→  5          if votes > most:" in repr(result)
    assert "most = votes" not in repr(result) + result._repr_html_()
    assert "most = votes" in repr([hint("majority"), hint("majority")])


def test_a_named_mistake_comes_first_with_its_line():
    result = check(written(DISTANCES.replace("np.sqrt(total)", "total")))
    assert "squared distances" in result.sentences[0]
    assert result.lines == [7]


def test_a_status_alone_needs_no_search():
    assert judge("distances", run_cell(NOT_RESET), explain=False).lines == []


@pytest.mark.slow
def test_without_a_repair_it_gives_the_pattern_and_the_variables():
    # The fault is in a helper, which is never edited, so no machine is fast enough to repair it.
    source = """def measure(train, point):
    return np.linalg.norm(train - point, axis=1) * np.cosh(np.arange(len(train)))
def distances(train, point):
    rows = len(train)
    return measure(train, point)[:rows]
"""
    result = check(written(source))
    assert result.lines == []
    assert "only the first entry is right" in result.sentences[0]
    assert "line  2: rows = " in repr(result)


def test_edited_code_changes_no_variable_and_no_file(tmp_path):
    logging = "    calls.append(1)\n    if len(calls) > 40: open(path, 'w')\n    found = []"
    namespace = {"np": np, "calls": [], "path": tmp_path / "log"}
    run_cell(NOT_RESET.replace("    found = []", logging), namespace)
    judge("distances", namespace)
    assert len(namespace["calls"]) < 40
    assert not namespace["path"].exists()


def test_a_list_that_holds_itself_is_survived():
    assert check(written(DISTANCES.replace("np.sqrt(total)", "found"))).status == "wrong"


@pytest.mark.slow
def test_a_tie_rule_is_not_named_for_matching_the_cases_by_chance():
    source = """def vote_for_digit(neighbour_labels, digit, k):
    yes = (neighbour_labels[:, :k] == digit).sum(axis=1)
    return np.where(2 * yes == k, neighbour_labels[0, 0] == digit, 2 * yes > k)
"""
    result = judge("vote_for_digit", run_cell(source, solved_up_to("vote_for_digit")))
    assert "always" not in result.mistake


@pytest.mark.slow
def test_isolation_works_without_forking():
    function = written("def f(v): return np.sum(v)")
    assert isolated(partial(function, [1, 2]), 20, "loky") == 3


def test_a_job_that_overruns_is_stopped():
    assert isolated(written("def f():\n    while True: pass"), 0.1) is None
