"""A learner's own answers to an assignment, judged as they are or with one slip."""

import matplotlib.pyplot as plt

from labkit.exercises.checker import judge
from tests.exercises.learner import run_cell


def verdict(namespace, name, source, *, slip=None):
    """Run one part's cell in a copy of the notebook, after replacing `old` by `new` in it."""
    if slip:
        assert slip[0] in source
        source = source.replace(*slip)
    result = judge(name, run_cell(source, dict(namespace)), marking=not slip)
    plt.close("all")
    return result


def notebook(*cells):
    namespace = {}
    for source in cells:
        run_cell(source, namespace)
    plt.close("all")
    return namespace
