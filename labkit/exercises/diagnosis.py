"""Naming a mistake from how a function behaves. A wrong diagnosis is worse than none."""

import inspect

from labkit.exercises.attempt import Trial, attempt
from labkit.exercises.calling import NeverEnds, Outcome
from labkit.exercises.comparing import same
from labkit.exercises.exercise import Function
from labkit.exercises.inspecting import parameters, unread_parameters
from labkit.exercises.reference import right
from labkit.exercises.wrong_values import describe_wrong_values

# What an error's own words mean, for those that beginners meet most.
ADVICE = {
    "is not defined": "Check the spelling, and that the cell which defines it has been run.",
    "truth value of an array": "`if`, `and`, `or` and `max` want one value, not an array of them.",
    "could not be broadcast": "An element-wise operation met shapes that do not fit: print them.",
    "mismatch in its core dimension": "`A @ B` needs as many columns in A as there are rows in B.",
    "not aligned": "A matrix product needs as many columns on its left as rows on its right.",
    "is out of bounds for": "Positions and axes count from 0, and end one before the length.",
    "object is not callable": "Round brackets call a function; square ones index, `*` multiplies.",
    "Cannot cast ufunc": "An array of whole numbers cannot hold fractions: use `.astype(float)`.",
    "arrays can be converted to Python": "That function takes one number; NumPy's takes arrays.",
}


def diagnose(function: Function, trials: list[Trial]) -> str | None:
    """A sentence on what is wrong, or None where the outputs do not show it."""
    first_failure = next(trial for trial in trials if not trial.passed)
    if isinstance(trials[-1].got.error, NeverEnds):
        when = f" when {trials[-1].edge}" if trials[-1].edge else ""
        return f"It never finished{when}, so it was stopped. Can the loop's condition ever end it?"
    if first_failure.edge:
        return _known_mistake(trials) or _edge_mistake(first_failure)
    ordinary = [trial for trial in trials if not trial.edge]
    return (
        _signature_mistake(function, first_failure)
        or _known_mistake(ordinary)
        or _crash(first_failure.got)
        or _nothing_returned(first_failure.got)
        or _modified_argument(first_failure)
        or _ignored_argument(function, first_failure)
        or describe_wrong_values([trial for trial in ordinary if not trial.got.error])
    )


def _known_mistake(trials: list[Trial]) -> str | None:
    """The one wrong version that behaves like this on every case, if there is just one."""
    exercise = trials[0].exercise
    matches = [
        sentence
        for sentence, wrong_version in exercise.mistakes.items()
        if _behave_alike(trials, attempt(exercise, wrong_version)[: len(trials)])
    ]
    return matches[0] if len(matches) == 1 else None


def _behave_alike(trials: list[Trial], known: list[Trial]) -> bool:
    # Many slips raise a ValueError. Unless wrong values agree too, it takes the same words.
    errors_are_all_we_have = all(trial.passed or trial.got.error for trial in known)

    def alike(ours: Trial, theirs: Trial) -> bool:
        if theirs.passed:
            return ours.passed or (not ours.got.error and same(ours.got.value, theirs.got.value))
        if ours.got.error or theirs.got.error:
            trait = repr if errors_are_all_we_have else type
            return trait(ours.got.error) == trait(theirs.got.error)
        return same(ours.got.value, theirs.got.value) and (
            not theirs.modified or same(ours.got.arguments, theirs.got.arguments)
        )

    return not all(trial.passed for trial in known) and all(map(alike, trials, known))


def _edge_mistake(trial: Trial) -> str:
    sentence = f"It is right on ordinary input, but not when {trial.edge}."
    if trial.expected.error:
        return (
            f"{sentence} It should notice that and `raise {type(trial.expected.error).__name__}`."
        )
    return " ".join(filter(None, [sentence, _crash(trial.got) or _modified_argument(trial)]))


def _signature_mistake(function: Function, trial: Trial) -> str | None:
    wanted, found = parameters(getattr(right, trial.exercise.name)), parameters(function)
    heading = (
        f"`def {trial.exercise.name}{inspect.signature(getattr(right, trial.exercise.name))}:`"
    )
    if found != wanted and sorted(found) == sorted(wanted):
        return f"Its parameters are in another order. Keep the first line as {heading}"
    if isinstance(trial.got.error, TypeError) and not trial.got.line and found != wanted:
        return f"It takes other parameters than the check gives. Keep the first line as {heading}"
    return None


def _crash(got: Outcome) -> str | None:
    if isinstance(got.error, NotImplementedError):
        return "It still reaches `raise NotImplementedError`: delete that line."
    if got.error is None:
        return None
    place = f"The line `{got.line}`" if got.line else "It"
    message = str(got.error).strip().split("\n")[0].rstrip(".")
    advice = [advice for words, advice in ADVICE.items() if words in message]
    return " ".join([f"{place} raised {type(got.error).__name__}: {message}.", *advice[:1]])


def _nothing_returned(got: Outcome) -> str | None:
    if got.value is not None:
        return None
    if got.printed:
        return "It prints but returns nothing. Hand the result back with `return`."
    return (
        "It returns nothing (None). Is `return` missing, or does it return a call that gives None?"
    )


def _modified_argument(trial: Trial) -> str | None:
    if not trial.modified:
        return None
    return (
        f"It changes its argument `{trial.modified[0]}`, so the caller's own data is altered. "
        "Work on a copy: `-=`, `+=` and `a[i] = ...` all write in place."
    )


def _ignored_argument(function: Function, trial: Trial) -> str | None:
    needed = set(trial.given) - set(unread_parameters(getattr(right, trial.exercise.name)))
    ignored = [name for name in unread_parameters(function) if name in needed]
    if not ignored or same(trial.got.value, trial.expected.value):
        return None
    return (
        f"It never uses its argument `{ignored[0]}`. Is a step missing, or has a fixed number "
        "or a variable from elsewhere in the notebook taken its place?"
    )
