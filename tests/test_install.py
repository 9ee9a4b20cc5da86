"""The course installed away from its checkout, and the Makefile's guard."""

import os
import site
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from labkit.worked import labs

CHECKOUT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]
USE_IT = """
import sys, nbformat, labkit
from labkit import datasets
from labkit.course.refresh import execute
assert labkit.__file__.startswith(sys.prefix), labkit.__file__
for name in dir(datasets):
    if name.startswith("load_") and "turkish" not in name:
        getattr(datasets, name)()
execute(nbformat.read("my-labs/00_start_here.ipynb", 4))
"""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_has_its_notebooks_and_data(tmp_path, route):
    if route == "wheel":
        run(*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, CHECKOUT)
        (source,) = tmp_path.glob("*.whl")
    elif (CHECKOUT / ".git").exists():
        source = f"git+{CHECKOUT.as_uri()}"
    else:
        pytest.skip("this copy is not a git checkout")
    venv.create(home := tmp_path / "env")
    paths = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    # The libraries are borrowed, to spare a download. labkit itself is not: it lies elsewhere.
    Path(paths["purelib"], "libraries.pth").write_text("\n".join(site.getsitepackages()))
    python = Path(paths["scripts"], "python")
    run(python, *PIP[1:], "install", *OFFLINE, "--ignore-installed", source)

    run(Path(paths["scripts"], "labkit"), "start", "--no-launch", cwd=tmp_path)
    assert len(list(tmp_path.glob("my-labs/*.ipynb"))) == len(labs())
    run(python, "-c", USE_IT, cwd=tmp_path)
    assets = [p for p in (CHECKOUT / "labkit").rglob("*") if p.suffix in (".js", ".css", ".json")]
    assert all(Path(paths["purelib"], p.relative_to(CHECKOUT)).exists() for p in assets)


@pytest.mark.skipif(os.name == "nt", reason="Windows takes the route without make")
def test_an_old_python_gets_a_clear_message(tmp_path):
    old = tmp_path / "python"
    old.write_text('#!/bin/sh\n[ "$1" = -V ] && echo Python 3.9.1 || exit 1\n')
    old.chmod(0o755)
    for name in ("pyproject.toml", "constraints.txt"):
        (tmp_path / name).touch()
    command = ["make", "-f", CHECKOUT / "Makefile", "lab", f"PYTHON={old}"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode != 0
    assert "needs Python 3.11 or newer" in done.stdout and "Python 3.9.1" in done.stdout
    assert not (tmp_path / ".venv").exists()
