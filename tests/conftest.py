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


@pytest.fixture(scope="session")
def tables():
    """A folder of real files as people saved them. They are not ours to bundle."""
    if not (folder := os.environ.get("LABKIT_TEST_TABLES")):
        pytest.skip("LABKIT_TEST_TABLES does not name a folder of sample tables")
    return Path(folder)


def pytest_collection_modifyitems(items):
    """Where TensorFlow is missing, nbval skips the labs that need it."""
    marks = {lab.path: skip_without_tensorflow(lab) for lab in labs()}
    for item in items:
        if item.path in marks:
            item.add_marker(marks[item.path])
