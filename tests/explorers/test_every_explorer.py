"""Each `explore_*` function, with every control driven to both ends."""

import pytest

from labkit.explorers.catalogue import explorers_of
from tests.notebook_tools import EVERY_LAB


def ends(control):
    if hasattr(control, "options"):
        return "index", [0, len(control.options) - 1]
    if hasattr(control, "max"):
        return "value", [control.min, control.max]
    return "value", []  # the drawing pad has its own tests


def looks(explorer):
    assert explorer.error.value == ""
    width = explorer.caption.get_window_extent().width
    assert width < explorer.figure.bbox.width, f"too long: {explorer.caption.get_text()}"
    return explorer.picture.value


def drive(explorer):
    first = looks(explorer)
    for name, control in explorer.controls.items():
        trait, values = ends(control)
        start, pictures = getattr(control, trait), {first}
        for value in values:
            setattr(control, trait, value)
            pictures.add(looks(explorer))
        setattr(control, trait, start)
        assert len(pictures) > 1 or not values, f"{name} changes nothing"
        assert looks(explorer) == first, f"{name} leaves something behind"
    for end in (0, -1):
        for control in explorer.controls.values():
            trait, values = ends(control)
            if values:
                setattr(control, trait, values[end])
        looks(explorer)


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
@pytest.mark.parametrize("lab", EVERY_LAB)
def test_every_control_works_at_both_ends(lab):
    makers = explorers_of(lab)
    assert makers
    for make in makers:
        assert any(f"{make.__name__}(" in source for source in lab.code), "not in the notebook"
        drive(make())
