"""What `check` and its companions show in a real notebook."""

import nbformat
import pytest

from labkit.course.refresh import execute
from labkit.worked import find_lab

pytestmark = pytest.mark.slow
SOLUTIONS = find_lab("00").solutions
CELLS = {
    "imports": "import numpy as np\nfrom labkit import check, hint, ready, solution",
    "mistyped": "check(spred)",
    "timed": "%%time\ndef spread(v):\n    return v.max() + v.min()",
    "not last": "check(spread)\nhint(spread)\nsolution(0.1)\nx = 1",
    "maker": "if ready(spread):\n    widths = [spread(np.arange(3))]",
    "solved": SOLUTIONS["spread"],
    "last": "check(spread)",
    "waits": "if ready(spread):\n    print(widths)",
    "reused": "spread = 3\nif ready(spread):\n    print(spread)",
}


@pytest.fixture(scope="module")
def shown():
    cells = [nbformat.v4.new_code_cell(source) for source in CELLS.values()]
    book = nbformat.v4.new_notebook(cells=cells)
    execute(book)
    return {
        name: [output.get("data", {}).get("text/plain", "") for output in cell.outputs]
        for name, cell in zip(CELLS, book.cells)
    }


def test_a_mistyped_name_gets_one_sentence(shown):
    assert shown["mistyped"] == ["There is no exercise called `spred`: did you mean `spread`?"]


def test_each_shows_once_from_any_line(shown):
    verdict, hint, answer = shown["not last"]
    assert "→  2      return v.max() + v.min()" in verdict
    assert hint.startswith("Hint 1")
    assert answer.startswith("**Answer 0.1.**")
    assert shown["last"] == ["✓ `spread` passed."]


def test_a_waiting_cell_says_which_cell_to_run_or_what_went_wrong(shown):
    assert "needs `widths`" in shown["waits"][0]
    assert CELLS["maker"] in shown["waits"][0]
    assert "a variable has taken its name" in shown["reused"][0]
