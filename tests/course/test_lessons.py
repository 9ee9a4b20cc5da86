"""The shape that every worked notebook keeps."""

import re
from copy import deepcopy

import pytest

from labkit.course.copies import learner_copy
from labkit.course.grading_metadata import add_grading_metadata
from labkit.worked import labs
from tests.notebook_tools import worked_notebook

pytestmark = pytest.mark.parametrize("lab", labs(), ids=lambda lab: f"lab{lab.number}")


def test_has_objectives_time_and_recap(lab):
    assert lab.title.startswith(f"{lab.number} · ")
    assert "**You will learn to**" in lab.text[0]
    assert "**Time:** about" in lab.text[0]
    assert "## Recap" in "\n".join(lab.text)


def test_ends_with_an_assignment_and_its_rubric(lab):
    if not lab.assignment:
        assert "## Write-up" in "\n".join(lab.text)
        return
    parts = [lab.solution_cells[name].id for name in lab.assignment]
    assert set(parts) <= set(lab.assignment_cells)
    assert 3 <= len(lab.rubric) <= 5


def test_each_question_has_its_answer(lab):
    asked = re.findall(r"\*\*Question (\d+\.\d+)\.\*\*", "\n".join(lab.text))
    assert asked == list(lab.answers)
    assert asked == [f"{int(lab.number)}.{n + 1}" for n in range(len(asked))]


def test_the_first_labs_map_lists_it_and_its_copy_links_onward(lab):
    assert lab == labs()[0] or f"({lab.path.name}) |" in "\n".join(labs()[0].text)
    for following in labs()[labs().index(lab) + 1 :][:1]:
        assert following.path.name in learner_copy(lab).cells[-1].source


def test_cells_are_short_run_and_compared(lab):
    cells = [cell for cell in worked_notebook(lab.number).cells if cell.cell_type == "code"]
    assert max(len(cell.source.splitlines()) for cell in cells) <= 30
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    outputs = [output for cell in cells for output in cell.outputs]
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
    unchecked = [c for c in cells if any("nbval" in tag for tag in c.metadata.get("tags", []))]
    assert len(unchecked) <= len(cells) / 10


def test_explorers_are_in_the_demo(lab):
    for cell in worked_notebook(lab.number).cells:
        if cell.cell_type == "code" and re.search(r"^explore_\w+\(", cell.source, re.MULTILINE):
            runs_own_code = set(re.findall(r"\w+", cell.source)) & set(lab.solutions)
            assert runs_own_code or "demo" in cell.metadata.get("tags", [])


def test_grading_metadata_is_up_to_date(lab):
    notebook = worked_notebook(lab.number)
    marked = deepcopy(notebook)
    add_grading_metadata(marked)
    assert marked == notebook, "run: make notebooks"
