"""Naming a mistake from how a function behaves. A wrong diagnosis is worse than none."""

import inspect
from collections.abc import Mapping
from functools import lru_cache

from labkit.exercises.attempt import Trial, try_case, variations
from labkit.exercises.calling import Outcome
from labkit.exercises.comparing import same
from labkit.exercises.crashes import describe_crash
from labkit.exercises.exercise import Function
from labkit.exercises.inspecting import parameters, source_of, unread_parameters
from labkit.exercises.reference import right
from labkit.exercises.wrong_inputs import general_wrong_versions
from labkit.exercises.wrong_values import describe_wrong_values

# A learner checks the same exercise again and again, and its wrong versions never change.
_outcome_once = lru_cache(maxsize=4096)(lambda case, version: try_case(case, version))


def diagnose(function: Function, trials: list[Trial]) -> str | None:
    """A sentence on what is wrong, or None where the outputs do not show it."""
    first_failure = next(trial for trial in trials if not trial.passed)
    if first_failure.got.stopped:
        return describe_crash(first_failure.got, first_failure.edge)
    trials = [trial for trial in trials if not trial.got.stopped]
    mistakes = first_failure.exercise.mistakes
    if first_failure.edge:
        # A few edge cases can match by chance: a tie has only so many outcomes.
        more = (try_case(case, function) for case in variations(first_failure.exercise))
        answered = [trial for trial in more if not trial.got.error]
        return _only_match(trials + answered, mistakes) or _edge_mistake(first_failure)
    ordinary = [trial for trial in trials if not trial.edge]
    return (
        _signature_mistake(function, first_failure)
        or _only_match(ordinary, mistakes)
        or describe_crash(first_failure.got)
        or _nothing_returned(first_failure.got)
        or _modified_argument(first_failure)
        or _ignored_argument(function, first_failure)
        or _wrong_input(ordinary)
        or describe_wrong_values([trial for trial in ordinary if not trial.got.error])
    )


def _only_match(trials: list[Trial], wrong_versions: Mapping[str, Function]) -> str | None:
    """The one wrong version that behaves like this on every case, if there is just one."""
    matches = [
        sentence
        for sentence, wrong_version in wrong_versions.items()
        if _behave_alike(trials, [_outcome_once(t.case, wrong_version) for t in trials])
    ]
    return matches[0] if len(matches) == 1 else None


def _wrong_input(trials: list[Trial]) -> str | None:
    # Results that do not vary with the input could match by chance.
    if any(same(trials[0].got.value, other.got.value) for other in trials[1:]):
        return None
    solution = getattr(right, trials[0].exercise.name)
    return _only_match(trials, general_wrong_versions(solution, trials[0].given))


def _behave_alike(trials: list[Trial], known: list[Trial]) -> bool:
    # Many slips raise a ValueError. Unless wrong values agree too, it takes the same words.
    errors_are_all_we_have = all(trial.passed or trial.got.error for trial in known)

    def alike(ours: Trial, theirs: Trial) -> bool:
        if theirs.passed:
            return ours.passed or (not ours.got.error and same(ours.got.value, theirs.got.value))
        if ours.got.error or theirs.got.error:
            trait = _words if errors_are_all_we_have else type
            return trait(ours.got.error) == trait(theirs.got.error)
        return same(ours.got.value, theirs.got.value) and (
            not theirs.modified or same(ours.got.arguments, theirs.got.arguments)
        )

    return not all(trial.passed for trial in known) and all(map(alike, trials, known))


def _words(error: object) -> list[str]:
    """In sorted order, since `a + b` and `b + a` name the same shapes the other way round."""
    return sorted([type(error).__name__, *str(error).split()])


def _edge_mistake(trial: Trial) -> str:
    sentence = f"It is right on ordinary input, but not when {trial.edge}."
    if isinstance(trial.got.value, Exception):
        return f"{sentence} It returns the error, where it should `raise` it."
    if trial.expected.error:
        return (
            f"{sentence} It should notice that and `raise {type(trial.expected.error).__name__}`."
        )
    return " ".join(
        filter(None, [sentence, describe_crash(trial.got) or _modified_argument(trial)])
    )


def _signature_mistake(function: Function, trial: Trial) -> str | None:
    solution = getattr(right, trial.exercise.name)
    wanted, found = parameters(solution), parameters(function)
    heading = f"`def {trial.exercise.name}{inspect.signature(solution)}:`"
    if found != wanted and sorted(found) == sorted(wanted):
        return f"Its parameters are in another order. Keep the first line as {heading}"
    if (
        isinstance(trial.got.error, TypeError)
        and not trial.got.watch.lines
        and found != wanted
        and source_of(function)
    ):
        return f"It takes other parameters than the check gives. Keep the first line as {heading}"
    return None


def _nothing_returned(got: Outcome) -> str | None:
    if got.value is not None:
        return None
    if got.printed:
        return "It prints but returns nothing. Hand the result back with `return`."
    return "It returns nothing (None)."


def _modified_argument(trial: Trial) -> str | None:
    if not trial.modified:
        return None
    return (
        f"It changes its argument `{trial.modified[0]}`, so the caller's own data is altered. "
        "Work on a copy: `+=`, `a[i] = ...` and `.sort()` all write in place, in slices too."
    )


def _ignored_argument(function: Function, trial: Trial) -> str | None:
    needed = set(trial.given) - set(unread_parameters(getattr(right, trial.exercise.name)))
    ignored = [name for name in unread_parameters(function) if name in needed]
    if not ignored or same(trial.got.value, trial.expected.value):
        return None
    return f"It never uses its argument `{ignored[0]}`, on which the right result depends."
