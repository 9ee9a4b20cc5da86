"""The merge, on a lab small enough to read, and then on random edits to the real ones."""

import copy
import re

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat import v4

from labkit.course.copies import blank, learner_copy
from labkit.course.editions import role, stamp
from labkit.course.files import notebook_bytes, parse_notebook
from labkit.course.grading_metadata import add_grading_metadata
from labkit.course.merge import merge, merge_lab
from labkit.worked import find_lab
from tests.course.copies_tools import cell_of, first_release, insert_below, position

LAB = {
    "title": "# 01 · Doubling\n\nAn attribute is a column.\nA sample is a row.",
    "imports": "import numpy as np\n\nfrom labkit import check",
    "double": (
        'def double(x):\n    """Twice the attribute x."""\n'
        "    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    ),
    "check": "check(double)",
    "use": "k = 3\nvalues = np.arange(k)\nprint(double(values))",
    "question": "That was quick.\n\n**Question 1.1.** Why is twice an odd number always even?",
    "answer": "**Answer 1.1.** Two divides it.",
    "next": "**Next:** tripling",
}
CODE = {"imports", "double", "check", "use", "more"}
MINE = 'def double(x):\n    """Twice the attribute x."""\n    return x + x'


def text(cells=LAB, solved=False):
    notebook = v4.new_notebook()
    for id, source in cells.items():
        notebook.cells.append((v4.new_code_cell if id in CODE else v4.new_markdown_cell)(source))
        notebook.cells[-1].id = id
    add_grading_metadata(notebook)
    for cell in [] if solved else notebook.cells:
        cell.source = blank(cell)
    stamp(notebook, solved=solved, assignments=True)
    return notebook


def reworded(old, new, solved=False):
    return text({id: source.replace(old, new) for id, source in LAB.items()}, solved)


def edited(solved=False, **sources):
    """A copy with these cells rewritten, or deleted where the source is None."""
    notebook = text(solved=solved)
    for cell in notebook.cells:
        cell.source = sources.get(cell.id, cell.source)
    notebook.cells = [cell for cell in notebook.cells if cell.source is not None]
    return notebook


def by_id(notebook, id):
    return next(cell for cell in notebook.cells if cell.id == id)


def sources(merged):
    return [placed.cell.source for placed in merged.cells]


def learners(merged):
    return [placed.cell.source for placed in merged.cells if placed.is_learners]


def test_an_untouched_copy_becomes_the_new_text():
    cells = {"more": "print(1)"} | LAB | {"use": "print(double(4))"}
    del cells["next"]
    merged = merge(text(), text(cells))
    assert merged.notebook == text(cells)
    assert [p.change for p in merged.cells if p.change] == ["new", "updated"]
    assert merged.removed == 1 and not learners(merged)


def test_edits_to_different_lines_are_joined():
    saved = edited(double=MINE, use=LAB["use"].replace("k = 3", "k = 5"))
    new = text({id: re.sub("attribute|arange", "ones", source) for id, source in LAB.items()})
    assert learners(merge(saved, new)) == [
        'def double(x):\n    """Twice the ones x."""\n    return x + x',
        "k = 5\nvalues = np.ones(k)\nprint(double(values))",
    ]


def test_edits_to_one_line_are_both_kept_and_the_learners_runs_last():
    mine = LAB["use"].replace("k = 3", "k = 5")
    ours, note, theirs = merge(edited(use=mine), reworded("k = 3", "k = 4")).cells[4:7]
    assert ours.cell.source.startswith("k = 4") and ours.change == "kept both"
    assert (note.origin, theirs.origin, theirs.cell.source) == ("note", "added", mine)


def test_a_solution_is_not_broken_by_a_renamed_parameter():
    note, solution = merge(edited(double=MINE), reworded("double(x)", "double(v)")).cells[2:4]
    assert (solution.exercise, solution.cell.source) == ("double", MINE)
    assert note.cell.cell_type == "markdown" and "def double(v)" in note.cell.source


def test_an_import_that_the_course_drops_stays_if_the_learner_uses_it():
    new = reworded("import numpy as np\n", "")
    assert not any("import numpy" in source for source in sources(merge(edited(double=MINE), new)))
    merged = merge(edited(double=MINE.replace("x + x", "np.add(x, x)")), new)
    assert sources(merged)[2].endswith("\nimport numpy as np")
    assert merge(merged.notebook, new).notebook == merged.notebook


def test_a_solution_follows_its_exercise_into_a_new_cell():
    new = text({"more" if id == "double" else id: source for id, source in LAB.items()})
    merged = merge(edited(double=MINE), new)
    assert by_id(merged.notebook, "more").source == MINE and len(merged.cells) == len(LAB)


@pytest.mark.parametrize("gone", [None, ""])
@pytest.mark.parametrize("id", LAB)
def test_a_deleted_or_emptied_cell_is_restored(id, gone):
    assert merge(edited(**{id: gone}), text()).notebook == text()


def test_outputs_stay_unless_their_code_changed():
    saved = text()
    for id in ("check", "use"):
        by_id(saved, id).outputs = [v4.new_output("stream", text="shown")]
    merged = merge(saved, reworded("k = 3", "k = 4")).notebook
    assert by_id(merged, "check").outputs and not by_id(merged, "use").outputs


def test_added_cells_keep_their_place_when_their_neighbour_goes():
    saved = text()
    insert_below(saved, by_id(saved, "use"), "mine")
    new = text({id: source for id, source in LAB.items() if id != "use"})
    assert sources(merge(saved, new))[3:5] == ["check(double)", "mine"]


def test_the_course_may_reorder_its_cells_and_so_may_the_learner():
    order = ["title", "imports", "double", "check", "question", "answer", "use", "next"]
    reordered = text({id: LAB[id] for id in order})
    assert [cell.id for cell in merge(text(), reordered).notebook.cells] == order
    moved = text()
    moved.cells.append(moved.cells.pop(1))
    assert merge(moved, reworded("attribute", "feature")).cells[-1].cell.id == "imports"


def test_a_pasted_exercise_keeps_its_code_but_not_nbgraders_name():
    saved = text()
    insert_below(saved, by_id(saved, "double"), MINE).metadata = by_id(saved, "double").metadata
    merged = merge(saved, text())
    assert learners(merged) == [MINE]
    assert [role(cell) for cell in merged.notebook.cells].count("double") == 1


def test_a_split_exercise_is_its_upper_half():
    saved = edited(double="print(double(2))")  # JupyterLab leaves the id on the lower half
    insert_below(saved, by_id(saved, "imports"), MINE).metadata = by_id(saved, "double").metadata
    upper, lower = merge(saved, reworded("attribute", "feature")).cells[2:4]
    assert (upper.exercise, upper.cell.source) == ("double", MINE.replace("attribute", "feature"))
    assert (lower.origin, lower.cell.source) == ("added", "print(double(2))")


def test_no_stub_is_restored_over_a_solution_in_another_cell():
    saved = edited(imports=f"{LAB['imports']}\n{MINE}", double=None)
    assert not any("NotImplementedError" in source for source in sources(merge(saved, text())))


def test_a_variable_with_an_exercises_name_does_not_stand_for_it():
    saved = edited(double=None)
    insert_below(saved, by_id(saved, "use"), "double = 2")
    assert by_id(merge(saved, text()).notebook, "double") == by_id(text(), "double")


def test_work_in_a_fresh_notebook_finds_its_places():
    cells = [v4.new_code_cell("import math"), v4.new_code_cell(MINE)]
    cells.append(v4.new_markdown_cell("Q1.1: it has a factor 2"))
    merged = merge(v4.new_notebook(cells=cells), text())
    assert sources(merged)[1:5] == [LAB["imports"], "import math", MINE, "check(double)"]
    assert [answer.text for answer in merged.answers] == ["Q1.1: it has a factor 2"]


@pytest.mark.parametrize(
    "write",
    [
        lambda nb: by_id(nb, "answer").update(source="Mine."),
        lambda nb: by_id(nb, "answer").update(source="Mine." + by_id(nb, "answer").source),
        lambda nb: by_id(nb, "answer").update(source="**Your answer.** Mine."),
        lambda nb: by_id(nb, "question").update(source=LAB["question"] + "\n\nMine."),
        lambda nb: insert_below(nb, by_id(nb, "answer"), "Mine.", "markdown"),
        lambda nb: insert_below(nb, by_id(nb, "question"), "Mine.", "markdown"),
    ],
)
def test_an_answer_is_found_wherever_it_was_typed(write):
    saved = text()
    assert merge(saved, text()).answers[0].text == ""
    write(saved)
    (answer,) = merge(saved, reworded("quick", "fast")).answers
    assert (answer.number, answer.text, answer.current) == ("1.1", "Mine.", True)


@pytest.mark.parametrize("below", [False, True])
def test_an_answer_stays_with_the_question_that_it_answered(below):
    saved = text() if below else edited(answer="Mine.")
    if below:
        insert_below(saved, by_id(saved, "answer"), "Mine.", "markdown")
    cells = {id: source for id, source in LAB.items() if id not in ("answer", "next")}
    new = text(
        cells | {"question": "Quick.", "q": "**Question 1.1.** And zero?", "a": LAB["answer"]}
    )
    for merged in (first := merge(saved, new), merge(first.notebook, new)):
        old, current = merged.answers
        assert (old.text, old.current) == ("Mine.", False) and "odd number" in old.question
        assert (current.text, current.question) == ("", "**Question 1.1.** And zero?")


def test_a_question_that_changes_in_place_is_quoted_only_if_it_changes_much():
    saved, question = edited(answer="Mine."), "Why is twice an odd number always even?"
    assert any(question in s for s in sources(merge(saved, reworded(question, "And zero?"))))
    assert len(merge(saved, reworded("always", "ever")).cells) == len(LAB)


def test_an_instructors_solutions_and_points_stay_and_none_would_be_handed_out():
    saved = edited(True, double=LAB["double"].replace("2 * x", "x + x"), answer="**Answer 1.1.** A")
    by_id(saved, "check").metadata.nbgrader.points = 7
    cells = LAB | {"double": LAB["double"].replace("2 * x", "x * 2")}
    del cells["answer"]
    merged = merge(saved, text(cells, solved=True)).notebook
    assert by_id(merged, "check").metadata.nbgrader.points == 7
    secret = [cell for cell in merged.cells if re.search(r"SOLUTION|\*\*Answer", cell.source)]
    assert "x + x" in secret[0].source and len(secret) == 2
    assert all(cell.metadata["nbgrader"]["solution"] for cell in secret)


def test_one_pasted_model_answer_does_not_make_a_copy_a_worked_one():
    saved, worked = first_release("01"), first_release("01", solved=True)
    for cell in saved.cells:
        if cell.metadata.get("nbgrader", {}).get("solution"):
            cell.source = "mine"
    cell_of(saved, "answer-1-1").source = cell_of(worked, "answer-1-1").source
    assert "SOLUTION" not in "".join(sources(merge_lab(saved, find_lab("01"))))


def write_in(notebook, index, line, words):
    lines = notebook.cells[index].source.split("\n")
    lines.insert(line % (len(lines) + 1), words)
    notebook.cells[index].source = "\n".join(lines)


def write_over(notebook, index, line, words):
    lines = notebook.cells[index].source.split("\n")
    lines[line % len(lines)] = words
    notebook.cells[index].source = "\n".join(lines)


def rewrite(notebook, index, line, words):
    notebook.cells[index].source = words


def add(notebook, index, line, words):
    insert_below(notebook, notebook.cells[index], words, ["code", "markdown"][line % 2])


def delete(notebook, index, line, words):
    del notebook.cells[index]


def move(notebook, index, line, words):
    notebook.cells.insert(line % len(notebook.cells), notebook.cells.pop(index))


def paste(notebook, index, line, words):
    pasted = copy.deepcopy(notebook.cells[index]) | {"id": f"pasted{len(notebook.cells)}-{line}"}
    notebook.cells.insert(line % len(notebook.cells), nbformat.from_dict(pasted))


def split(notebook, index, line, words):
    lower = notebook.cells[index]
    lines = lower.source.split("\n")
    upper = lower | {"id": f"split{index}-{line}", "source": "\n".join(lines[: line % len(lines)])}
    lower.source = "\n".join(lines[line % len(lines) :])
    notebook.cells.insert(index, nbformat.from_dict(upper))


def join(notebook, index, line, words):
    if index:
        notebook.cells[index - 1].source += "\n\n" + notebook.cells.pop(index).source
        notebook.cells[index - 1].id = f"joined{index}-{line}"


def reopened(notebook):
    return parse_notebook(notebook_bytes(notebook))


def steps(*edits):
    words = st.text(st.characters(exclude_categories=["Cc", "Cs"]), max_size=12)
    numbers = st.integers(0, 99)
    return st.lists(st.tuples(st.sampled_from(edits), numbers, numbers, words), max_size=14)


def after(steps, notebook, mark):
    """The notebook after these edits, in which each typed line stands between two marks."""
    for number, (edit, index, line, words) in enumerate(steps):
        typed = f"{mark}{number}:{words}{mark}"
        if len(notebook.cells) > 1:
            edit(notebook, index % len(notebook.cells), line, typed)
        notebook = reopened(notebook)
    return notebook


def typed_lines(notebook, mark):
    return [line for cell in notebook.cells for line in cell.source.split("\n") if mark in line]


STARTS = {
    "small": lambda: (text(), text()),
    "current": lambda: (learner_copy(find_lab("06")), learner_copy(find_lab("06"))),
    "0.1.0": lambda: (first_release("01"), learner_copy(find_lab("01"))),
}


@pytest.mark.slow
@pytest.mark.parametrize("start", STARTS)
@settings(max_examples=60)
@given(
    steps(write_in, write_over, rewrite, add, delete, move, paste, split, join),
    steps(write_in, write_over, add, delete, move),
)
def test_random_edits_lose_no_character(start, learners_steps, authors_steps):
    saved, new = STARTS[start]()
    saved, new = after(learners_steps, saved, "⟦L⟧"), after(authors_steps, new, "⟦A⟧")
    stamp(new, solved=False, assignments=True)
    before = copy.deepcopy((saved, new))
    merged = merge(saved, new)
    assert (saved, new) == before
    updated = reopened(merged.notebook)

    nbformat.validate(merged.notebook)
    assert len({cell.id for cell in merged.notebook.cells}) == len(merged.cells)
    assert set(typed_lines(saved, "⟦L⟧")) == set(typed_lines(updated, "⟦L⟧"))
    assert all(p.is_learners or p.origin == "note" for p in merged.cells if "⟦L⟧" in p.cell.source)
    assert merge(updated, new).notebook == updated
    if not learners_steps:
        assert [cell.source for cell in updated.cells] == [cell.source for cell in new.cells]


def test_every_check_of_the_course_comes_below_its_function_in_a_fresh_notebook():
    lab = find_lab("01")
    names = [name for name in lab.solutions if name not in lab.assignment]
    cells = [v4.new_code_cell(f"def {name}(): ...") for name in reversed(names)]
    merged = merge_lab(v4.new_notebook(cells=cells), lab).notebook
    for name in names:
        assert cell_of(merged, name).source == f"def {name}(): ..."
        check = cell_of(merged, f"check-{name}")
        assert position(merged, check) > position(merged, cell_of(merged, name))
