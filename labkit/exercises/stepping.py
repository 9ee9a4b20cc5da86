"""The values of a function's variables, line by line, as a debugger would show them."""

from types import FrameType

from labkit.exercises.attempt import Trial, try_case
from labkit.exercises.exercise import Function
from labkit.exercises.inspecting import undecorated
from labkit.exercises.showing import shown
from labkit.exercises.watching import Budget, Watch

MOST_STEPS = 30


def steps(function: Function, case: Trial, def_line: int) -> list[str]:
    """What each line changed, in the order run. `def_line` is that line's number in its cell."""
    code = undecorated(function).__code__
    found: list[str] = []
    values: dict[str, str] = {}
    last_line = 0

    def on_line(frame: FrameType, event: str) -> None:
        nonlocal last_line
        if frame.f_code is code and event in ("line", "return") and len(found) <= MOST_STEPS:
            now = {name: _brief(value) for name, value in frame.f_locals.items()}
            changed = [f"{name} = {text}" for name, text in now.items() if values.get(name) != text]
            if changed and last_line:
                found.append(f"line {last_line - def_line + 1:>2}: {', '.join(changed)}")
            values.update(now)
            last_line = frame.f_lineno

    try_case(case, function, Watch(Budget(lines=5000), on_line))
    return found if len(found) <= MOST_STEPS else [*found[:MOST_STEPS], "..."]


def _brief(value: object) -> str:
    text = " ".join(shown(value).split())
    return text if len(text) <= 120 else f"{text[:70]} ... {text[-45:]}"
