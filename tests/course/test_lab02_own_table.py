import pytest

from tests.notebook_tools import run_with_changes


@pytest.mark.slow
def test_one_line_switches_to_other_classes_and_features():
    text = run_with_changes("02", {"iris = datasets.load_iris()": "iris = datasets.load_wine()"})
    assert "33 of 124 are positive" in text
    assert "X (124, 14), W (14, 3)" in text
    assert "waits on" not in text
