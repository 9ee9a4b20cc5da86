"""An instructor drops a lab by deleting its notebook."""

import re

import pytest

from labkit.course.copies import learner_copy
from labkit.worked import find_lab, labs


@pytest.fixture
def without_lab_04():
    labs().remove(find_lab("04"))
    yield
    labs.cache_clear()


def test_dropping_a_lab_leaves_no_dead_link(without_lab_04):
    texts = {lab.number: [cell.source for cell in learner_copy(lab).cells] for lab in labs()}
    linked = set(re.findall(r"\((\w+\.ipynb)\)", str(texts)))
    assert linked == {lab.path.name for lab in labs()}
    assert "05_knn_mnist.ipynb" in texts["03"][-1]
    assert "| 04" not in str(texts["00"])
    assert "lab 04" in texts["05"][0]
