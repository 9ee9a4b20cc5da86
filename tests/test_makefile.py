"""`make setup` keeps a sound .venv and rebuilds any other. Only the download is left out."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows takes the route without make")
MAKEFILE = Path(__file__).parents[1] / "Makefile"


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A course folder, and on the path a python3 that saves time by making venvs without pip."""
    (folder := tmp_path / "my course").mkdir()
    for name in ("pyproject.toml", "constraints.txt"):
        (folder / name).touch()
    quick = f'[ "$1" = -m ] && set -- "$@" --without-pip; exec "{sys.executable}" "$@"'
    script(tmp_path / "python3", quick)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    for inherited in ("MAKEFLAGS", "PYTHON"):
        monkeypatch.delenv(inherited, raising=False)
    return folder


def make(folder, *settings):
    command = ["make", "-f", MAKEFILE, "setup", "INSTALL=true", *settings]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def rebuilds(folder, *settings):
    (leftover := folder / ".venv" / "leftover").touch()
    done = make(folder, *settings)
    assert done.returncode == 0, done.stderr
    return not leftover.exists()


def test_a_sound_venv_is_kept(course):
    make(course)
    assert not rebuilds(course)
    assert not rebuilds(course, f"PYTHON={sys.executable}")
    (course / "constraints.txt").touch()
    assert not rebuilds(course)


@pytest.mark.parametrize("relocate", [shutil.move, shutil.copytree], ids=["moved", "copied"])
def test_in_another_folder_it_is_rebuilt_once(course, relocate):
    make(course)
    relocate(course, elsewhere := course.with_name("this term's labs"))
    assert rebuilds(elsewhere)
    assert not rebuilds(elsewhere)


def test_after_a_failed_install_it_is_rebuilt(course):
    assert make(course, "INSTALL=false").returncode != 0
    assert rebuilds(course)


def test_when_its_python_is_gone_it_is_rebuilt(course):
    make(course)
    (course / ".venv/bin/python").unlink()
    assert rebuilds(course)


def test_naming_another_python_rebuilds_it(course):
    make(course)
    other = script(course / "other", '[ "$1" = -c ] && echo another || exec python3 "$@"')
    assert rebuilds(course, "PYTHON=./" + other.name)


def test_an_old_python_gets_a_clear_message_and_costs_nothing(course):
    make(course)
    script(course / "old", '[ "$1" = -V ] && echo Python 3.9.1 || exit 1')
    done = make(course, "PYTHON=./old")
    assert done.returncode != 0
    assert "needs Python 3.11 or newer" in done.stdout and "Python 3.9.1" in done.stdout
    assert not rebuilds(course)
