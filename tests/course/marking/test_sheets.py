"""What a marker types in answers.csv is taken in, and stays."""

import csv
import io
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labkit.course.marking import sheets
from labkit.course.marking.work import Work, Written
from labkit.worked import find_lab


def works(first="Because."):
    texts = {"007": first, "Student Öne": '=1+1, "so"\nthen; more'}
    return [
        Work(name, find_lab("01"), [], "lab.ipynb", {}, [Written("1.2", "Why?", "So.", text, 2)])
        for name, text in texts.items()
    ]


def rows_of(text, separator=","):
    return list(csv.DictReader(io.StringIO(text.lstrip("\ufeff"), newline=""), delimiter=separator))


def saved(rows, path, separator=",", encoding="utf-8", title=""):
    with path.open("w", encoding=encoding, newline="") as file:
        file.write(title)
        writer = csv.DictWriter(file, list(rows[0]), delimiter=separator)
        writer.writeheader()
        writer.writerows(rows)
    return path


def marked():
    rows = rows_of(sheets.answers_table(works(), sheets.Sheet()))
    rows[0] |= {"mark": "1,5", "comment": "- Très bien: “voilà”, for 5 €", "marker": "M1"}
    rows[1] |= {"mark": "0", "marker": ""}
    return rows


@pytest.mark.parametrize(
    ("separator", "encoding", "title"),
    [(",", "utf-8", ""), (";", "cp1252", ""), ("\t", "utf-16", ""), (";", "utf-8", "sep=;\n")],
)
def test_marks_survive_a_spreadsheet_program(tmp_path, separator, encoding, title):
    rows = marked()
    for row in rows:
        row |= {"student": row["student"].lstrip("0"), "answer": "#NAME?"}
    path = saved(rows[::-1], tmp_path / "answers.csv", separator, encoding, title)
    again = works()

    after = rows_of(sheets.answers_table(again, sheets.read_sheet(path)), separator)

    assert [work.points for work in again] == [1.5, 0]
    assert after == marked()


def test_a_changed_answer_is_marked_afresh_and_its_old_mark_is_kept(tmp_path):
    path = saved(marked(), tmp_path / "answers.csv")
    for _ in range(2):
        changed = works("I have thought again.")
        path.write_text(text := sheets.answers_table(changed, sheets.read_sheet(path)), "utf-8")
        new, _, old = rows_of(text)
        assert (new["mark"], changed[0].unmarked) == ("", 1)
        assert "Changed" in new["labkit_says"] and "Not counted" in old["labkit_says"]
        assert old | {"labkit_says": ""} == marked()[0]
    sheets.answers_table(restored := works(), sheets.read_sheet(path))
    assert restored[0].points == 1.5


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"mark": "01-Feb"}, "row 2 .*not a plain number"),
        ({"mark": "3"}, "more than the 2"),
        ({"id": ""}, "id has been changed"),
    ],
)
def test_a_slip_in_the_sheet_is_named(tmp_path, change, words):
    rows = marked()
    rows[0] |= change
    with pytest.raises(ValueError, match=words):
        sheets.read_sheet(saved(rows, tmp_path / "answers.csv"))


def test_marks_saved_as_a_workbook_are_not_passed_over(tmp_path):
    path = saved(marked(), tmp_path / "answers.csv")
    os.utime(path, (1e9, 1e9))
    path.with_suffix(".xlsx").write_bytes(b"")
    with pytest.raises(ValueError, match="Save it as answers"):
        sheets.read_sheet(path)


@given(st.text(), st.sampled_from(["", "=", "+", "-", "@", "\t=", " ="]))
def test_a_students_text_never_starts_a_formula(text, start):
    work = Work(
        start + text, None, [start + text], "x", {}, [Written("1.1", "", "", start + text, 1)]
    )
    for table in (sheets.marks_table([work]), sheets.answers_table([work], sheets.Sheet())):
        (row,) = rows_of(table)
        assert not any(cell.lstrip().startswith(("=", "+", "-", "@")) for cell in row.values())
