"""`labkit report`: the learner's work, all of it, and nothing else."""

import html
import re

import pytest
from nbformat import v4

from labkit.cli import main
from labkit.course.copies import learner_copy
from labkit.worked import find_lab
from tests.course.copies_tools import cell_of, first_release, insert_below, save, unmarked

LAB = find_lab("01")
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)


def report(folder, notebook, *options):
    save(notebook, folder / "renamed.ipynb")
    assert main(["report", "1", str(folder), *options]) == 0
    page = (folder / "01_linear_regression_report.html").read_text(encoding="utf-8")
    return page, html.unescape(re.sub("<[^>]+>", "", page.partition("<main")[2]))


@pytest.mark.slow
def test_a_report_holds_the_learners_work_and_fresh_verdicts(tmp_path, capsys):
    notebook = learner_copy(LAB)
    cell_of(notebook, "add_bias").update(
        source=unmarked(LAB.solutions["add_bias"]), execution_count=1
    )
    cell_of(notebook, "fit_line").source = "def fit_line(x, y):\n    return np.polyfit(x, y, 1)"
    stale = v4.new_output("stream", text="fit_line passed, long ago")
    cell_of(notebook, "check-fit_line").outputs = [stale]
    cell_of(notebook, "answer-1-1").source = "One <script>crash</script> day."
    mine = insert_below(notebook, cell_of(notebook, "check-add_bias"), "plt.plot([3, 1, 4])")
    mine.outputs = [v4.new_output("display_data", {"image/png": PIXEL})]

    page, words = report(tmp_path, notebook, "--name", "Student <b>01</b>")
    assert "Student <b>01</b>" in words and "<script" not in page
    assert "add_bias ✓ passed" in words and "fit_line ✗ wrong" in words
    assert words.index("wrong order") < words.index("np.polyfit") and "long ago" not in words
    assert "plt.plot([3, 1, 4])" in words and f"data:image/png;base64,{PIXEL}" in page
    assert re.search(
        r"Question 1\.1\..*<script>crash</script> day.*Question 1\.2", words, re.DOTALL
    )
    assert not any(ours in words for ours in ("You will learn", "plots.use_style", "Click here"))
    said = capsys.readouterr().out
    for gap in ("Not run, so without output: cell 1 (fit_line).", "Empty answers: 1.2, 1.3"):
        assert gap in words and gap in said


@pytest.mark.slow
def test_an_old_write_up_is_under_its_own_question(tmp_path, capsys):
    notebook = first_release("01")
    cell_of(notebook, "answer-1-4").source = "Weight alone."
    _, words = report(tmp_path, notebook)
    assert "Weight alone." in words.partition("Which model of mpg")[2].split("Question")[0]
    assert "labkit update" in words and "--name" in capsys.readouterr().out


@pytest.mark.slow
def test_a_figure_that_no_cell_shows_is_pointed_out(tmp_path, capsys):
    lab = find_lab("12")
    notebook = learner_copy(lab)
    source = "project_figure, ax = plt.subplots()\nplt.close()"
    cell_of(notebook, "project_figure").update(source=source, execution_count=1)
    save(notebook, tmp_path / lab.path.name)
    assert main(["report", "12", str(tmp_path)]) == 0
    assert "run it): project_figure." in capsys.readouterr().out


@pytest.mark.slow
def test_of_two_copies_the_fuller_is_reported_unless_the_other_is_named(tmp_path, capsys):
    notebook = learner_copy(LAB)
    save(notebook, afresh := tmp_path / LAB.path.name)
    cell_of(notebook, "answer-1-1").source = "My first try."
    assert "My first try." in report(tmp_path, notebook)[1]
    assert f"also in {afresh}" in capsys.readouterr().out
    assert main(["report", "1", str(afresh)]) == 0
    assert b"My first try." not in (tmp_path / "01_linear_regression_report.html").read_bytes()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "holds no copy of lab 01"),
        ({LAB.path.name: ""}, "it is empty"),
        ({LAB.path.name: None, "01_linear_regression_report.html": "mine"}, "is not a report"),
    ],
)
def test_a_report_that_cannot_be_written_says_why(tmp_path, capsys, files, cause):
    for name, content in files.items():
        save(learner_copy(LAB), tmp_path / name)
        if content is not None:
            (tmp_path / name).write_text(content)
    assert main(["report", "01", str(tmp_path)]) == 1
    assert cause in capsys.readouterr().err
