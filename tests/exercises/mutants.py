"""Right solutions with one of the repair search's edits, and inputs to tell them from the real."""

import copy
import random
from functools import cache
from importlib import import_module

import numpy as np

from labkit.exercises.attempt import Trial, solved_cases, try_case
from labkit.exercises.calling import call
from labkit.exercises.catalogue import find_exercise, lab_of
from labkit.exercises.inspecting import parameters, source_of
from labkit.exercises.reference import right
from labkit.exercises.repair.search import Search, edits_of
from labkit.exercises.watching import Budget, Watch
from tests.exercises.right import loops

PROBES = 60


def right_versions(name):
    """The worked solution, one that is unlike it, and one in loops where there is one."""
    others = import_module(f"tests.exercises.right.lab{lab_of(name).number}")
    return [getattr(each, name) for each in (right, others, loops) if hasattr(each, name)]


def _search(name, function):
    # The earlier exercises' worked versions run untraced, which is far quicker.
    earlier = {n: getattr(right, n) for n in lab_of(name).solutions if n in function.__globals__}
    source = copy.deepcopy(source_of(function))
    return Search(find_exercise(name), source, function.__globals__ | earlier)


def edited_versions(name, count):
    search = _search(name, right_versions(name)[-1])
    edits = edits_of(search.survey((), search.shown[0]))
    picked = random.Random(0).sample(edits, min(count, len(edits)))
    return filter(None, (search.compiled((edit,)) for edit in picked))


def mutants(name, function, pick=list):
    """Each edit that `pick` keeps: whether it passes the check, and a probe that it then fails."""
    exercise = find_exercise(name)
    shown = solved_cases(exercise)
    search = _search(name, function)
    unedited = search.compiled(())
    usual_lines = cache(lambda case: try_case(case, unedited).got.watch.lines)

    def first_failure(mutant, cases):
        for case in cases:
            budget = Budget(2000 + 8 * usual_lines(case), seconds=0.5, megabytes=64)
            if not (trial := try_case(case, mutant, Watch(budget))).passed:
                return trial
        return None

    survey = max((search.survey((), case) for case in shown), key=lambda each: len(each.reached))
    for edit in pick(edits_of(survey)):
        if mutant := search.compiled((edit,)):
            passed = not first_failure(mutant, shown)
            yield edit, passed, first_failure(mutant, probes(name)) if passed else None


def rejected(name, cases):
    """The trials in which some right version differs from the worked one."""
    trials = (try_case(case, version) for case in cases for version in right_versions(name)[1:])
    return [trial for trial in trials if not trial.passed]


def solved(exercise, arguments):
    solution = getattr(right, exercise.name)
    outcome = call(solution, arguments)
    blank = Trial(exercise, dict(zip(parameters(solution), arguments)), "", outcome, outcome)
    viewed = try_case(blank, solution).got
    return Trial(exercise, blank.given, "", viewed, viewed)


@cache
def probes(name):
    """The cases of other seeds, distorted. One counts if all the right versions agree on it."""
    exercise, rng, found = find_exercise(name), np.random.default_rng(15), []
    for _ in range(4 * PROBES):
        pool = [*list(exercise.cases(rng))[:8], *exercise.edge_cases.values()]
        arguments = pool[rng.integers(len(pool))]
        for distort in (_resized, _resized, _revalued, _recounted):
            arguments = distort(arguments, rng) if rng.random() < 0.5 else arguments
        if not PROMISES.get(name, lambda *_: True)(*arguments):
            continue
        case = solved(exercise, arguments)
        is_defined = not case.got.error and "nan" not in repr(case.got.value)
        is_refused = case.got.refused and isinstance(case.got.error, ValueError)
        if (is_defined or is_refused) and not rejected(name, [case]):
            found.append(case)
        if len(found) == PROBES:
            break
    return found


def _resized(arguments, rng):
    """Every axis of some length drawn anew: shuffled, cut to one or two, or with repeats."""
    arrays = [each for each in arguments if isinstance(each, np.ndarray)]
    if not arrays:
        return arguments
    length = rng.choice([size for each in arrays for size in each.shape])
    if rng.random() < 0.3:
        kept = rng.integers(length, size=rng.integers(2, 9))
    else:
        kept = rng.permutation(length)[: rng.choice([1, 2, 3, length])]

    def resized(value):
        if not isinstance(value, np.ndarray):
            return value
        return value[np.ix_(*(kept if size == length else range(size) for size in value.shape))]

    return tuple(map(resized, arguments))


def _revalued(arguments, rng):
    """Measurements made negative, of mixed sign, small, large, or coarse enough to tie."""
    changes = [np.negative, lambda v: v - 5, lambda v: v / 16, lambda v: v * 4, lambda v: v // 3]
    change = changes[rng.integers(len(changes))]

    def revalued(value):
        if not (isinstance(value, np.ndarray) and value.dtype == float):
            return value
        return np.where(np.isin(value, (0, 1)).all(axis=0), value, change(value))  # targets, bias

    return tuple(map(revalued, arguments))


def _recounted(arguments, rng):
    """Other counts, such as k."""
    return tuple(int(rng.integers(1, v + 2)) if type(v) is int and v > 0 else v for v in arguments)


def _varies_within_classes(X, y):
    return all(np.ptp(X[y == label], axis=0).all() for label in set(y))


def _ranks_without_ties(X, y, count):
    if not (np.ptp(X, axis=0).all() and np.ptp(y) and count <= X.shape[1]):
        return False
    return (np.diff(np.sort(abs(np.corrcoef(X.T, y)[-1, :-1]))) > 1e-9).all()


def _are_rates_from_left_to_right(fpr, tpr):
    return (np.diff(fpr) >= 0).all() and all(0 <= rate <= 1 for rate in [*fpr, *tpr])


# What a lab takes for granted about the inputs, where the right versions agree even without it.
PROMISES = {
    "drop_column": lambda X, j: X.shape[1] > 1,
    "holdout_errors": lambda X, y, train_rows: (X[:, 0] == 1).all(),
    "predict_binary": lambda w, X: (X[:, 0] == 1).all(),
    "log_scores": lambda priors, tables, row: len(tables) == len(row),
    "attribute_count": lambda train, test: train.shape[1] > 1,
    "naive_bayes": lambda train, test, levels, a: train.shape[1] == len(levels) + 1,
    "vote_for_digit": lambda labels, digit, k: k <= labels.shape[1],
    "update_centres": lambda X, labels, centres: labels.max() < len(centres),
    "kmeans": lambda X, centres: len(np.unique(centres, axis=0)) == len(centres) <= len(X),
    "nearest_pair": lambda D: D.min() == 0 and not D.diagonal().any(),
    "agnes": lambda X, k: k <= len(X),
    "dispersion_weights": lambda X, y: X.min() > 0 and _varies_within_classes(X, y),
    "factor_ranks": lambda modes, ranges: ranges.min() > 0,
    "factor_votes": lambda densities, weights: densities.min() >= 0 and weights.min() > 0,
    "decide": lambda votes, ranks: ranks.min() > 0 and len(set(ranks)) == len(ranks),
    "ridge_weights": lambda X, y, penalty: (X[:, 0] == 1).all(),
    "most_correlated": _ranks_without_ties,
    "roc_points": lambda y, scores: set(y) == {0, 1},
    "area_under": _are_rates_from_left_to_right,
}
