import re

import pytest

from tests.notebook_tools import run_with_changes


@pytest.mark.slow
def test_one_line_switches_to_other_classes_and_features():
    text = run_with_changes("02", {"iris = datasets.load_iris()": "iris = datasets.load_wine()"})
    assert "33 of 124 are positive" in text
    assert "X (124, 14), W (14, 3)" in text
    assert "waits on" not in text


@pytest.mark.slow
def test_extreme_rows_give_finite_costs():
    change = {"iris = datasets.load_iris()": "iris = datasets.load_breast_cancer()"}
    text = run_with_changes("02", change)
    assert "X (398, 31)" in text
    assert not re.search(r"\b(nan|inf)\b|Warning", text)
