import re

import pytest

from labkit.exercises.reference import right
from labkit.explorers.lab02 import explore_descent
from tests.exercises.learner import written

pytestmark = pytest.mark.slow


def costs(explorer):
    """labkit's cost and the learner's, as the caption gives them."""
    return [float(each) for each in re.findall(r"cost ([\d.]+)", explorer.caption.get_text())]


def test_a_right_penalised_gradient_keeps_up_with_labkits():
    explorer = explore_descent(penalised_gradient=right.penalised_gradient)
    explorer.controls["strength"].value = 0.1
    ours, theirs = costs(explorer)
    assert ours == theirs
    assert "your penalised_gradient" in explorer.caption.get_text()


def test_a_gradient_with_the_wrong_sign_climbs():
    ours, theirs = costs(explore_descent(lambda w, X, t: -right.gradient(w, X, t)))
    assert ours < 0.693 < theirs


def test_a_crash_shows_the_learners_line():
    explorer = explore_descent(written("def gradient(w, X, t):\n    return X @ t"))
    assert "return X @ t" in explorer.own_code.problem


def test_divergence_is_announced_with_the_true_cost():
    explorer = explore_descent()
    explorer.controls["rate"].value, explorer.controls["strength"].value = 30, 1
    assert "the next step takes it past a million" in explorer.caption.get_text()
