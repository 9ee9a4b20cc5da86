"""The learning loop: check a function, take a hint, see the solution."""

from labkit.exercises.checker import check, ready
from labkit.exercises.guidance import hint, solution

__all__ = ["check", "hint", "ready", "solution"]
