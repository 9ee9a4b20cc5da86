"""Runaway code is stopped, slow or paused code is not, and borrowed code does not pass."""

import sys
import time

import numpy as np
import pytest

from labkit import check
from labkit.exercises.calling import call
from labkit.exercises.checker import judge
from labkit.exercises.watching import Budget, NeverEnds, Watch
from tests.exercises.learner import run_cell, solved_up_to, written


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True:\n        pass",
        "while True:\n        try: print(1)\n        except Exception: pass",
        "while True:\n        try: x = 1\n        except: pass",
        "while True:\n        try:\n            while True: pass\n        except: continue",
        "a = []\n    while True:\n        try: f()\n        except BaseException as e: a += [e]",
    ],
)
def test_an_endless_loop_is_stopped(body):
    tracer = sys.gettrace()
    outcome = call(written(f"def f():\n    {body}\n"), watch=Watch(Budget(lines=300)))
    assert isinstance(outcome.error, NeverEnds)
    assert sys.gettrace() is tracer


def test_a_pause_is_not_work():
    function = written("def f(wait):\n    for _ in range(5):\n        wait(0.05)\n    return 1")
    assert call(function, (time.sleep,), Watch(Budget(seconds=0.02))).value == 1


def test_a_loop_of_slow_turns_is_stopped():
    function = written("def f():\n    while True:\n        np.sort(np.arange(99999.0))")
    assert isinstance(call(function, watch=Watch(Budget(seconds=0.02))).error, NeverEnds)


@pytest.mark.slow
def test_a_doubling_array_is_stopped():
    result = check(written("def spread(v):\n    while len(v) < 2**28:\n        v = np.r_[v, v]"))
    assert "more memory" in result.mistake


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        ("knn", "from labkit import knn", "ready-made"),
        ("sigmoid", "from scipy.special import expit as sigmoid", "ready-made"),
        (
            "accuracy",
            "from sklearn.metrics import accuracy_score\n"
            "def accuracy(y, predicted): return accuracy_score(y, predicted)",
            "scikit-learn's `accuracy_score`",
        ),
        (
            "kmeans",
            "import labkit\ndef kmeans(X, centres):\n"
            "    model = labkit.KMeans(len(centres), init=centres, n_init=1, refill=False).fit(X)\n"
            "    return model.labels_, model.cluster_centers_",
            "labkit's `KMeans`",
        ),
        (
            "spread",
            "from labkit.exercises.reference import right\ndef spread(v): return right.spread(v)",
            "the worked solution",
        ),
    ],
)
def test_handing_the_job_to_a_library_does_not_pass(name, source, words):
    result = judge(name, run_cell(source, solved_up_to(name)))
    assert result.status == "wrong"
    assert words in result.mistake


def test_a_loop_is_mentioned_where_the_text_asks_for_none():
    source = "def squared_distances(A, B): return [((B - 1.0 * a) ** 2).sum(axis=1) for a in A]"
    assert "has a loop" in repr(check(written(source)))


@pytest.mark.parametrize("decorator", ["logged", "np.errstate(all='raise')", "named"])
def test_a_decorator_or_numpys_error_state_changes_nothing(decorator):
    source = f"""
import functools
def logged(function):
    def wrapper(*arguments): return function(*arguments)
    return wrapper
def named(function): return functools.wraps(function)(logged(function))
@{decorator}
def spread(v):
    return v.max() %s v.min()
"""
    with np.errstate(all="raise"):
        assert check(written(source % "-")).status == "passed"
        assert check(written(source % "+")).status == "wrong"
