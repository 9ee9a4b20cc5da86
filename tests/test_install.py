"""The course installed away from its checkout."""

import site
import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import Distribution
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


@pytest.mark.slow
@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_has_its_notebooks_and_data(tmp_path, monkeypatch, route):
    monkeypatch.delenv("PYTHONPATH", raising=False)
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
    metadata = Distribution.at(next(Path(paths["purelib"]).glob("labkit-*.dist-info")))
    assert all(name in metadata.metadata["License-Expression"] for name in ("CC-BY-SA", "GPL"))
    assert "GNU GENERAL PUBLIC" in metadata.read_text("licenses/data/licences/GPL-2.0.txt")
