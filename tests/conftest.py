import os
from pathlib import Path

import matplotlib
import pytest
from hypothesis import settings

from labkit.worked import labs
from tests.notebook_tools import skip_without_tensorflow

matplotlib.use("agg")
settings.register_profile("labkit", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("labkit")

# Files whose every test starts a browser or a kernel, trains a network or reads all of MNIST.
SLOW = [
    "browser/*",
    "experiments/*",
    "course/test_grading.py",
    "course/test_nbval.py",
    "course/test_untouched_copies.py",
    "course/test_*_own_files.py",
    "evaluation/test_lab12.py",
    "explorers/test_every_explorer.py",
    "models/test_autoencoder.py",
    "models/test_mlp.py",
]


@pytest.fixture(scope="session")
def tables():
    """A folder of real files as people saved them. They are not ours to bundle."""
    if not (folder := os.environ.get("LABKIT_TEST_TABLES")):
        pytest.skip("LABKIT_TEST_TABLES does not name a folder of sample tables")
    return Path(folder)


@pytest.hookimpl(tryfirst=True)  # before -m chooses
def pytest_collection_modifyitems(items):
    """Mark what is slow. Where TensorFlow is missing, nbval skips the labs that need it."""
    marks = {lab.path: skip_without_tensorflow(lab) for lab in labs()}
    for item in items:
        if "tables" in getattr(item, "fixturenames", []) or any(map(item.path.match, SLOW)):
            item.add_marker(pytest.mark.slow)
        if item.path in marks:
            item.add_marker(marks[item.path])
