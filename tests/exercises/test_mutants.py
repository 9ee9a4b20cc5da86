"""No wrong solution passes, and no right one fails.

Each run tries a seeded share of the edits. `LABKIT_ALL_MUTANTS=1` tries them all, in some minutes.
"""

import os
import random

import numpy as np
import pytest

from labkit.exercises.attempt import solved_cases, try_case
from labkit.exercises.catalogue import find_exercise
from labkit.exercises.checker import judge
from labkit.exercises.comparing import same
from labkit.exercises.diagnosis import diagnose
from labkit.exercises.feedback import Result
from labkit.exercises.inspecting import source_of
from labkit.exercises.patterns import describe_pattern
from labkit.exercises.watching import Budget, Watch
from labkit.worked import labs
from tests.exercises.learner import run_cell
from tests.exercises.mutants import edited_versions, mutants, rejected, right_versions, solved
from tests.exercises.right import loops
from tests.notebook_tools import needs_tensorflow

NAMES = [
    name
    for lab in labs()
    for name in lab.solutions
    if name not in lab.assignment and not needs_tensorflow(lab)
]
EDITS_PER_VERSION = 120


def seeded_share(edits):
    if os.environ.get("LABKIT_ALL_MUTANTS"):
        return edits
    return random.Random(0).sample(edits, min(EDITS_PER_VERSION, len(edits)))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("name", NAMES)
def test_an_edit_that_changes_behaviour_fails_the_check(name):
    worked, *_, loopiest = right_versions(name)
    tried = [
        each for version in (worked, loopiest) for each in mutants(name, version, seeded_share)
    ]
    assert not all(passed for _, passed, _ in tried)
    missed = [f"Line {edit.line}: {edit.advice()}. {on.given}" for edit, _, on in tried if on]
    assert not missed, "\n".join(missed)


@pytest.mark.parametrize(
    ("name", "written", "slip"),
    [
        ("holdout_errors", "range(len(X))", "range(len(X) - 1)"),
        ("naive_bayes", "test[kept[m], d]", "test[m, d]"),
        ("nearest_pair", "D[i, j] < least", "D[i, j] <= least"),
        ("spread", "high = values[0]", "high = 0"),
    ],
)
def test_slips_that_hide_on_most_inputs(name, written, slip):
    source = "\n".join(source_of(getattr(loops, name)).lines).replace(written, slip)
    assert judge(name, run_cell(source, dict(vars(loops))), explain=False).status == "wrong"


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_right_solutions_pass_on_any_seed(name):
    exercise = find_exercise(name)
    drawn = [each for seed in range(4, 8) for each in exercise.cases(np.random.default_rng(seed))]
    cases = solved_cases(exercise, fresh=True) + [solved(exercise, each) for each in drawn]
    assert not [trial.given for trial in rejected(name, cases)]


@pytest.mark.parametrize("name", NAMES)
def test_pasted_answers_fail_when_marked(name):
    shown = solved_cases(find_exercise(name))

    def pasted(*arguments):
        known = (case for case in shown if same(arguments, tuple(case.given.values())))
        return next(known, shown[0]).expected.value

    fresh = solved_cases(find_exercise(name), fresh=True)[len(shown) :]
    assert not all(try_case(case, pasted).passed for case in fresh)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", NAMES)
def test_whatever_a_wrong_version_returns_can_be_put_into_words(name):
    exercise = find_exercise(name)
    for function in edited_versions(name, 400 if os.environ.get("LABKIT_ALL_MUTANTS") else 6):
        trials = [try_case(c, function, Watch(Budget(20_000))) for c in solved_cases(exercise)]
        if not all(trial.passed for trial in trials):
            sentence = diagnose(function, trials) or describe_pattern(trials)
            assert "expected" in Result(name, "wrong", sentence, trials)._repr_html_()
