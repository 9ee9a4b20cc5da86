"""The three CSV files. What a marker types in answers.csv is read back, and never overwritten."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from bs4 import UnicodeDammit

from labkit.course.marking.work import Work, Written

MARKS = ["student", "lab", "points", "out_of", "note"]
EXERCISES = ["student", "lab", "exercise", "status", "mistake"]
ANSWERS = ["student", "lab", "number", "question", "good_answer", "answer", "out_of"]
ANSWERS += ["mark", "comment", "id", "labkit_says"]
TYPED = ["mark", "comment"]
SUPERSEDED = "Not counted: this answer is not in the latest download."
CHANGED = "Changed since it was marked: the earlier answer and its mark are at the foot."
ROW_ID = re.compile(r"id-[0-9a-f]{12}-[0-9a-f]{8}")

Row = dict[str, str]


@dataclass
class Sheet:
    """answers.csv as a marker left it."""

    rows: list[Row] = field(default_factory=list)
    own_columns: list[str] = field(default_factory=list)
    separator: str = ","

    def has_typing(self, row: Row) -> bool:
        columns = TYPED + self.own_columns if row["id"] else list(row)
        return any(row[column].strip() for column in columns)


def marks_table(works: list[Work]) -> str:
    def rows() -> Iterator[Row]:
        for work in works:
            waiting = [f"written answers still to mark: {work.unmarked}"] if work.unmarked else []
            note = "; ".join(work.notes + waiting)
            yield _about(work, points=figure(work.points), out_of=figure(work.out_of), note=note)

    return _table(MARKS, rows())


def exercises_table(works: list[Work]) -> str:
    rows = (
        _about(work, exercise=name, status=verdict.status, mistake=verdict.reason)
        for work in works
        for name, verdict in work.verdicts.items()
    )
    return _table(EXERCISES, rows)


def answers_table(works: list[Work], sheet: Sheet) -> str:
    """Give each answer the mark that was typed for it, and make the sheet anew round the typing."""
    typed = [row for row in sheet.rows if sheet.has_typing(row)]
    by_id = {row["id"]: row for row in typed}
    once_marked = {row["id"].rpartition("-")[0] for row in typed}
    pairs = [(work, answer) for work in works for answer in work.answers]
    # One question at a time is the quick and even way to mark.
    pairs.sort(key=lambda pair: [int(part) for part in pair[1].number.split(".")])
    rows = []
    for work, answer in pairs:
        row = _answer_row(work, answer)
        if earlier := by_id.get(row["id"]):
            row |= {column: earlier[column] for column in TYPED + sheet.own_columns}
            answer.mark, answer.comment = _mark(earlier["mark"]), earlier["comment"]
        elif row["id"].rpartition("-")[0] in once_marked:
            row["labkit_says"] = CHANGED
        rows.append(row)
    current = {row["id"] for row in rows}
    for row in typed:
        if row["id"] not in current:
            # A spreadsheet program may have dropped the quotes that kept these as text.
            again = {c: _as_text(row[c]) for c in ANSWERS if c not in TYPED}
            rows.append(row | again | {"labkit_says": SUPERSEDED} if row["id"] else row)
    return _table(ANSWERS + sheet.own_columns, rows, sheet.separator)


def _answer_row(work: Work, answer: Written) -> Row:
    # Spreadsheet programs turn 007 into 7 and 1.2 into a date, but they leave this alone.
    place = _digest(f"{work.student}\n{answer.number}")[:12]
    words = " ".join(answer.text.split())
    model = " ".join(answer.good.rpartition("**Answer")[2].partition("**")[2].split())
    note = "It holds the model answer, word for word." if model and model in words else ""
    return _about(
        work,
        number=f"Q{answer.number}",
        question=_plain(answer.question),
        good_answer=_plain(answer.good),
        answer=answer.text,
        out_of=figure(answer.out_of),
        labkit_says=note if words else "No answer: it earns nothing, and needs no mark.",
        id=f"id-{place}-{_digest(words)[:8]}",
    )


def read_sheet(path: Path) -> Sheet:
    """Refuse a sheet that cannot be taken in whole, since writing it anew would lose something."""
    for other in map(path.with_suffix, [".xlsx", ".xls", ".ods", ".numbers"]):
        if other.exists() and path.exists() and other.stat().st_mtime > path.stat().st_mtime:
            raise ValueError(
                f"{other} is newer than {path.name}, and marks are read only from the CSV. "
                f"Save it as {path.name} (CSV), or move it away."
            )
    if not path.exists():
        return Sheet()
    separator, header, lines = _split(path)
    sheet = Sheet([], [column for column in header if column not in ANSWERS], separator)
    problems, seen = [], dict[str, list[str]]()
    for number, cells in lines:
        row = dict.fromkeys([*ANSWERS, *header], "") | dict(zip(header, cells))
        row["id"] = row["id"].strip().lower()
        typed = [row[column] for column in TYPED + sheet.own_columns]
        if problem := _problem(row, cells):
            problems.append(f"row {number} ({row['student']}, {row['number']}): {problem}")
        elif row["id"] and sheet.has_typing(row) and seen.setdefault(row["id"], typed) != typed:
            problems.append(f"row {number} marks the same answer as an earlier row, differently")
        if ROW_ID.fullmatch(row["id"]) or _is_markers_own(cells, header):
            sheet.rows.append(row)
    if problems:
        raise ValueError("\n  ".join([f"Nothing was changed. Mend {path}:", *problems[:20]]))
    return sheet


def _is_markers_own(cells: list[str], header: list[str]) -> bool:
    return [cell.strip().lower() for cell in cells[:3]] != header[:3]


def _split(path: Path) -> tuple[str, list[str], list[tuple[int, list[str]]]]:
    """The separator, the columns' names, and the other rows, each with its number."""
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    csv.field_size_limit(2**30)
    for separator in ",;\t|":
        rows = list(csv.reader(io.StringIO(text.lstrip("\ufeff"), newline=""), delimiter=separator))
        for place, cells in enumerate(rows[:20]):
            usual = ["_".join(cell.lower().split()) for cell in cells]
            names = [name if name in ANSWERS else cell.strip() for name, cell in zip(usual, cells)]
            if {"id", *TYPED} <= set(names):
                below = list(enumerate(rows, start=1))[place + 1 :]
                return separator, _column_names(names, [cells for _, cells in below]), below
    raise ValueError(
        f"Nothing was changed. {path} should be a CSV file with the columns mark, comment and id. "
        "Restore them, or move the file away to start the marking afresh."
    )


def _column_names(names: list[str], rows: list[list[str]]) -> list[str]:
    """Notes may be typed in a column with no name, or with one that is taken."""
    used = max((i + 1 for cells in rows for i, cell in enumerate(cells) if cell.strip()), default=0)
    while len(names) > used and not names[-1]:
        names = names[:-1]
    names = names + [""] * (used - len(names))
    return [n if n and n not in names[:i] else f"column {i + 1}" for i, n in enumerate(names)]


def _problem(row: Row, cells: list[str]) -> str | None:
    if not ROW_ID.fullmatch(row["id"]):
        if any(map(ROW_ID.search, cells)):
            return "its cells have moved out of their columns"
        is_answer = re.fullmatch(r"Q\d+\.\d+", row["number"].strip())
        return "its id has been changed" if is_answer and row["mark"].strip() else None
    try:
        mark, most = _mark(row["mark"]), _mark(row["out_of"])
    except ValueError:
        return (
            f"the mark {row['mark']!r}, out of {row['out_of']}, is not a plain number such as 0.5"
        )
    if mark is not None and most is not None and mark > most:
        return f"the mark {row['mark']} is more than the {row['out_of']} that the answer is worth"
    return None


def _mark(typed: str) -> float | None:
    if not (typed := typed.strip()):
        return None
    if not 0 <= (mark := float(typed.replace(",", "."))) < math.inf:
        raise ValueError(typed)
    return mark


def figure(number: float | None) -> str:
    return "" if number is None else f"{number:g}"


def _about(work: Work, **cells: str) -> Row:
    row = {"student": work.student, "lab": work.lab.path.stem if work.lab else "", **cells}
    return {column: _as_text(cell) for column, cell in row.items()}


def _as_text(cell: str) -> str:
    """A spreadsheet program would run a cell that starts like a formula."""
    cell = re.sub(r"[\x00-\x08\x0b-\x1f]", "", cell)
    return "'" + cell if re.match(r"\s*[=+\-@＝＋－＠]", cell) else cell


def _plain(markdown: str) -> str:
    """Without bold marks, or the line breaks that only kept the notebook's source narrow."""
    unnumbered = re.sub(r"\*\*Answer [\d.]+\*\*", "Model answer:", markdown)
    bulleted = re.sub(r"(?m)^- ", "• ", unnumbered.replace("**", ""))
    return re.sub(r"(?<!\n)\n *(?![\n•|])", " ", bulleted)


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()


def _table(columns: list[str], rows: Iterable[Row], separator: str = ",") -> str:
    text = io.StringIO("\ufeff")  # without this mark, Excel garbles every accented name
    text.seek(1)
    csv.writer(text, delimiter=separator).writerow(columns)
    # Quoted, so that no program finds a new cell at a student's semicolon or tab.
    csv.DictWriter(text, columns, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue()
