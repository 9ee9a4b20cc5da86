"""Labs 09 and 10 on a computer that has no TensorFlow."""

import nbformat
import pytest

from labkit.course.copies import learner_copy
from labkit.course.refresh import execute
from labkit.worked import find_lab
from tests.notebook_tools import printed, set_exercise

BLOCK = "import sys; sys.modules.update(tensorflow=None, keras=None)"
IN_NUMPY = {
    "09": [
        "count_weights",
        "forward_pass",
        "backpropagate",
        "largest_gradient_error",
        "train_network",
    ],
    "10": ["select_digits", "reconstruction_error", "nearest_mean_accuracy", "encode_by_pca"],
}


@pytest.mark.slow
@pytest.mark.parametrize("number", IN_NUMPY)
def test_a_copy_runs_through_and_its_numpy_half_passes(number):
    lab = find_lab(number)
    notebook = learner_copy(lab)
    for name in IN_NUMPY[number]:
        set_exercise(notebook, name, lab.solutions[name])
    notebook.cells.insert(0, nbformat.v4.new_code_cell(BLOCK))
    execute(notebook)
    text = printed(notebook)
    assert "This needs TensorFlow" in text
    assert [name for name in lab.solutions if f"`{name}` passed" in text] == IN_NUMPY[number]
    assert "✗" not in text
