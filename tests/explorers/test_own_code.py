"""A learner's steps in an explorer: right, wrong and broken."""

import re

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import expit

from labkit.explorers.lab06 import explore_kmeans
from labkit.explorers.lab08 import explore_online

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


def assign(X, centres):
    return list(cdist(X, centres).argmin(axis=1))


def update(X, labels, centres):
    return [X[labels == j].mean(axis=0) if j in labels else c for j, c in enumerate(centres)]


def numbers(explorer, name):
    """That quantity in the caption: labkit's, then the learner's."""
    found = re.findall(rf"{name} ([\d.,e+]*\d)", explorer.caption.get_text())
    return [float(each.replace(",", "")) for each in found]


def test_right_steps_keep_level_with_labkit():
    kmeans = explore_kmeans(assign, update)
    online = explore_online(
        lambda w, x, t, rate: w + rate * (t - expit(w @ x)) * x,
        lambda w, x, t, rate: w + rate * (t - w @ x) * x,
    )
    for activation, name in [("linear", "widrow_hoff_step"), ("sigmoid", "adaline_step")]:
        online.controls["activation"].value = activation
        assert f"running your {name}, beside" in online.caption.get_text()
        ours, theirs = numbers(online, "cost")
        assert ours == theirs
    for step in (0, 1, 4):
        kmeans.controls["step"].value = step
        ours, theirs = numbers(kmeans, "inertia")
        assert ours == theirs
    assert "running your assign and update_centres" in kmeans.caption.get_text()
    assert kmeans.error.value == online.error.value == ""


def test_a_wrong_sign_climbs_and_a_sum_leaves_the_picture():
    climbing = explore_online(lambda w, x, t, rate: w - rate * (t - expit(w @ x)) * x)
    ours, theirs = numbers(climbing, "cost")
    assert ours < 0.3 < 5 < theirs
    drifting = explore_kmeans(assign, lambda X, labels, c: np.eye(len(c))[labels].T @ X)
    assert "centres outside the picture" in drifting.caption.get_text()
    assert max(drifting.figure.axes[1].get_xlim()) < 3


def test_steps_that_never_settle_are_cut_short():
    explorer = explore_kmeans(assign, lambda X, labels, centres: np.roll(centres, 1, axis=0))
    assert 20 < explorer.controls["step"].max < 100


def unwritten(w):
    raise NotImplementedError


def crashing(w, x, t, rate):
    return w[3] < 1


def endless(w, x, t, rate):
    while True:
        w = w


@pytest.mark.parametrize(
    ("step", "told"),
    [
        (lambda w, x, t, rate: unwritten(w), "<code>unwritten</code> is not written yet"),
        (crashing, "<code>return w[3] &lt; 1</code> raised IndexError"),
        pytest.param(endless, "It never finished", marks=pytest.mark.slow),
        (lambda w, x, t, rate: None, "returns nothing"),
        (lambda w, x, t, rate: (w, t), "one array of numbers"),
        (lambda w, x, t, rate: w[:, None], "shape (3, 1); (3,) is needed"),
        (lambda w, x, t, rate: w * np.nan, "NaN"),
        (lambda w, x, t, rate: w / 0, "grown past"),
    ],
)
def test_a_broken_step_is_explained_and_labkit_still_runs(step, told):
    explorer = explore_online(step)
    assert told in explorer.error.value
    assert "your adaline_step stopped early" in explorer.caption.get_text()
    assert len(numbers(explorer, "cost")) == 1 and explorer.controls["step"].max == 300


def test_labels_must_name_a_centre():
    explorer = explore_kmeans(lambda X, centres: np.add(assign(X, centres), 1), update)
    assert "returned 3, but a label is a whole number from 0 to 2" in explorer.error.value


def test_what_is_given_must_be_both_steps_and_functions():
    with pytest.raises(TypeError, match="both steps"):
        explore_kmeans(assign)
    with pytest.raises(TypeError, match="function adaline_step itself"):
        explore_online("adaline_step")
