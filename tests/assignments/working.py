"""A learner's notebook in which an assignment is being written."""

import inspect
import warnings
from functools import cache, partial

import matplotlib.pyplot as plt
import pytest

from labkit.exercises.catalogue import lab_of
from labkit.exercises.checker import judge
from labkit.worked import find_lab
from tests.exercises.learner import run_cell


def _run(sources, namespace):
    with plt.rc_context(), warnings.catch_warnings(action="ignore"):
        for source in sources:
            run_cell(source.replace("plt.show()", ""), namespace)
    plt.close("all")
    return namespace


@cache
def _worked(number):
    lab = find_lab(number)
    return _run([lab.code[0], *lab.solutions.values()], {})


def _with_part(name, source):
    namespace = dict(_worked(lab_of(name).number))
    del namespace[name]
    return _run([source], namespace)


def verdict(name, source):
    """The verdict on this part, when every other part is the worked one."""
    return judge(name, _with_part(name, source), marking=True)


def verdict_after(name, old, new):
    """The verdict on the worked part, after one change to it."""
    source = lab_of(name).solutions[name]
    assert old in source
    namespace = _with_part(name, source.replace(old, new))
    if inspect.isfunction(namespace[name]):  # with no source, the slow search for a line is skipped
        namespace[name] = partial(namespace[name])
    return judge(name, namespace)


def passes(result):
    assert result, result.mistake


def each_way_passes(ways):
    """A test that each part passes when it is written as in `ways`."""

    @pytest.mark.slow
    @pytest.mark.parametrize("name", ways)
    def test(name):
        passes(verdict(name, ways[name]))

    return test


def each_error_is_named(errors):
    """A test that each change to a worked part makes it wrong, and is told in these words."""

    @pytest.mark.slow
    @pytest.mark.parametrize(("name", "old", "new", "words"), errors)
    def test(name, old, new, words):
        result = verdict_after(name, old, new)
        assert result.status == "wrong"
        assert words in result.mistake

    return test
