import pytest

from labkit.course.copies import learner_copy
from labkit.course.refresh import execute
from tests.notebook_tools import EVERY_LAB, printed


@pytest.mark.slow
@pytest.mark.parametrize("lab", EVERY_LAB)
def test_run_all_ends_well_and_passes_nothing(lab):
    notebook = learner_copy(lab)
    execute(notebook)
    text = printed(notebook)
    assert "✓" not in text
    for name in lab.solutions:
        assert f"`{name}` is not attempted" in text
    assert ("This cell waits on" in text) == any("ready(" in source for source in lab.code)
