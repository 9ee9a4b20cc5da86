"""Reading notebooks as people save them, knowing their lab, and writing files whole."""

import json
import os
import subprocess
import sys

import nbformat
import pytest

from labkit.course.copies import learner_copy
from labkit.course.files import Unreadable, notebook_bytes, parse_notebook, write_whole
from labkit.course.finding import identify, notebooks_in
from labkit.course.merge import best_copies
from labkit.worked import find_lab, labs
from tests.course.copies_tools import cell_of, first_release, save

LAB = find_lab("01")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_windows_editors_change_nothing(encoding):
    notebook = learner_copy(LAB)
    text = notebook_bytes(notebook).decode().replace("\n", "\r\n")
    assert parse_notebook(text.encode(encoding)) == notebook


def test_untidy_cells_are_made_valid():
    cells = [
        {"cell_type": "code", "id": "a", "source": ["x = 1\r\n", "y = 2"]},
        {"cell_type": "code", "id": "a", "source": "", "metadata": {"nbgrader": {}}},
        {"cell_type": "markdown", "source": "\ud83d", "metadata": {"id": "colab"}, "outputs": []},
        {"cell_type": "markdown", "id": "not an id!", "source": None},
    ]
    notebook = parse_notebook(json.dumps({"cells": cells}).encode())
    nbformat.validate(notebook)
    assert [cell.id for cell in notebook.cells] == ["a", "a-1", "colab", "cell"]
    assert [cell.source for cell in notebook.cells] == ["x = 1\ny = 2", "", "\ud83d", ""]
    assert notebook.cells[1].metadata == {}
    assert parse_notebook(notebook_bytes(notebook)) == notebook


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b'{"cells": [{"cell_', "cut short"),
        (b"<!DOCTYPE html><html>", "another kind of file"),
        (b"%PDF-1.4\xff\xfe", "another kind of file"),
        (b'{\n<<<<<<< HEAD\n"cells": []', "git conflict"),
        (b'{"worksheets": []}', "format 3"),
        (b"[1, 2]", "cells"),
        (b'{"cells": [1]}', "cells"),
        (b'{"cells": [{"cell_type": "code", "source": [1]}]}', "cells"),
        (b'{"cells": [{"cell_type": "code", "outputs": [1]}]}', "cells"),
        pytest.param(b'{"a":' * 100_000, "damaged", id="deep"),
    ],
)
def test_what_cannot_be_read_gets_its_cause(content, cause):
    with pytest.raises(Unreadable, match=cause):
        parse_notebook(content)


def test_a_huge_file_is_refused(tmp_path):
    with (tmp_path / "huge.ipynb").open("wb") as file:
        file.truncate(101 * 2**20)
    assert "larger than 100 MB" in notebooks_in(tmp_path)[1][tmp_path / "huge.ipynb"]


def test_a_lab_is_known_by_its_contents():
    for lab in labs():
        assert identify(learner_copy(lab)) == lab
    for number in range(13):
        assert identify(first_release(f"{number:02}")) == labs()[number]
    fresh = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("x = 1")])
    assert identify(fresh) is None
    fresh.cells[0].source = "def fit_line(x, y): ..."
    assert identify(fresh) == LAB


def test_of_two_copies_the_one_with_work_counts(tmp_path):
    notebook = learner_copy(LAB)
    cell_of(notebook, "fit_line").source = "def fit_line(x, y): ..."
    save(notebook, tmp_path / "mine.ipynb")
    save(learner_copy(LAB), tmp_path / LAB.path.name)
    assert best_copies(notebooks_in(tmp_path)[0])["01"].path.name == "mine.ipynb"


@pytest.mark.skipif(os.name == "nt", reason="Windows has other permissions and links")
def test_a_replaced_file_keeps_its_permissions_and_its_links(tmp_path):
    (real := tmp_path / "real").write_text("old")
    real.chmod(0o600)
    (link := tmp_path / "link").symlink_to(real)
    assert not write_whole(link, "new", replace=False) and real.read_text() == "old"
    assert write_whole(link, "new") and real.read_text() == "new"
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o600


def start(folder, **options):
    command = [sys.executable, "-m", "labkit", "start", str(folder), "--no-launch"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


@pytest.mark.slow
def test_a_full_disk_leaves_no_part_of_a_file(tmp_path):
    resource = pytest.importorskip("resource")
    process = start(
        tmp_path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))
    )
    assert b"could not be written" in process.communicate()[1]
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_starts_at_once_write_each_lab_once(tmp_path):
    processes = [start(tmp_path / "labs") for _ in range(3)]
    said = [process.communicate()[0].decode() for process in processes]
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert sum(int(line.split("wrote ")[1].split()[0]) for line in said) == len(labs())
    assert [saved.lab for saved in notebooks_in(tmp_path / "labs")[0]] == labs()
    assert len(list((tmp_path / "labs").iterdir())) == len(labs())
