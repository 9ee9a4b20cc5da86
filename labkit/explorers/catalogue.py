"""Finding a lab's explorers, for the tests and benchmarks that go through them all."""

from collections.abc import Callable
from importlib import import_module

from labkit.explorers.frame import Explorer
from labkit.worked import Lab


def explorers_of(lab: Lab) -> list[Callable[[], Explorer]]:
    module = import_module(f"labkit.explorers.lab{lab.number}")
    return [make for name, make in vars(module).items() if name.startswith("explore_")]
