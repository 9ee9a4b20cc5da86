import nbformat
import pytest

from labkit.cli import main
from labkit.course.copies import learner_copy
from labkit.worked import SOLUTION, labs
from tests.course.copies_tools import cell_of


@pytest.mark.parametrize("lab", labs(), ids=lambda lab: f"lab{lab.number}")
def test_a_learners_copy_has_no_solution_answer_or_output(lab):
    notebook = learner_copy(lab)
    nbformat.validate(notebook)
    sources = "\n".join(cell.source for cell in notebook.cells)
    assert "SOLUTION" not in sources and "**Answer" not in sources
    assert sources.count("# YOUR CODE HERE") == len(lab.solutions)
    assert sources.count("**Your answer.**") == len(lab.answers)
    for name, source in lab.solutions.items():
        stub = cell_of(notebook, name).source
        if name in lab.assignment:
            assert stub == "# YOUR CODE HERE"
        else:
            assert stub.startswith(source[: SOLUTION.search(source).start()] + "    # YOUR CODE")
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)


def test_starting_again_keeps_every_file_and_adds_the_missing(tmp_path, capsys):
    assert main(["start", str(tmp_path), "--no-launch"]) == 0
    mine, lost = (tmp_path / lab.path.name for lab in labs()[:2])
    mine.write_text("my work")
    lost.unlink()
    assert main(["start", str(tmp_path), "--no-launch", "--solved"]) == 0
    assert mine.read_text() == "my work"
    assert "BEGIN SOLUTION" in lost.read_text(encoding="utf-8")
    assert f"wrote 1 notebook, and kept {len(labs()) - 1}" in capsys.readouterr().out


def test_worked_copies_have_a_folder_of_their_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main(["start", "--no-launch"])
    main(["start", "--no-launch", "--solved"])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["my-labs", "solved-labs"]


@pytest.mark.parametrize(
    ("folder", "inside"), [("my-labs", "my-labs"), ("my-labs", "my-labs/backups"), ("ml", "ml")]
)
def test_no_second_course_is_written_inside_the_first(tmp_path, monkeypatch, folder, inside):
    main(["start", str(tmp_path / folder), "--no-launch"])
    (tmp_path / inside).mkdir(exist_ok=True)
    monkeypatch.chdir(tmp_path / inside)
    assert main(["start", "--no-launch"]) == main(["update"]) == 0
    assert len(list(tmp_path.rglob("*.ipynb"))) == len(labs())


def test_a_folder_that_cannot_be_made_gets_one_line(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main(["start", str(tmp_path / "file"), "--no-launch"]) == 1
    assert len(capsys.readouterr().err.splitlines()) == 1
