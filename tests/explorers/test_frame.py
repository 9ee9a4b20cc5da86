import base64

import pandas as pd
import pytest

from labkit.explorers.controls import ladder, slider
from labkit.explorers.frame import Explorer, new_figure
from labkit.explorers.lab01 import explore_subsets


@pytest.fixture
def counting():
    """An explorer that counts to n, with the log of its calls."""
    calls = []
    figure, ax = new_figure(height=1.5)
    ax.set(xlim=(0, 10), ylim=(0, 1))

    def prepare(n):
        calls.append("prepare")
        return list(range(n))

    def draw(prepared, step, divisor):
        calls.append(prepared[step])
        ax.axvline(prepared[step])
        return str(1 / divisor)

    controls = {"n": slider("n", 3, 1, 9), "divisor": slider("divisor", 1, 0, 2)}
    return Explorer("counting", figure, draw, prepare, **controls), calls


def test_steps_follow_the_run_and_slow_work_is_not_repeated(counting):
    explorer, calls = counting
    explorer.controls["step"].value = 0
    explorer.controls["n"].value = 6
    assert calls == ["prepare", 2, 0, "prepare", 5]


def test_an_error_in_a_callback_is_shown_and_raised(counting):
    explorer, _ = counting
    before = explorer.picture.value
    with pytest.raises(ZeroDivisionError):
        explorer.controls["divisor"].value = 0
    assert "ZeroDivisionError" in explorer.error.value
    explorer.controls["divisor"].value = 1
    assert (explorer.error.value, explorer.picture.value) == ("", before)


def test_there_is_a_still_and_a_fixed_text(counting):
    bundle = counting[0]._repr_mimebundle_()
    assert bundle["text/plain"] == "<Explorer: counting>"
    assert base64.b64decode(bundle["image/png"]).startswith(b"\x89PNG")


def test_a_users_column_names_stay_text():
    table = pd.DataFrame({r"$\oops$": [1.0, 2, 3], "a $_$ b": [2.0, 4, 7]})
    assert bytes(explore_subsets(table).picture.value).startswith(b"\x89PNG")


def test_an_interrupted_explorer_hides_the_old_picture_until_it_is_drawn_again():
    figure, _ = new_figure(height=1.5)
    interruptions, signs = [False, True, False], []

    def prepare(n):
        if interruptions.pop(0):
            signs.append(explorer.sign.value)
            raise KeyboardInterrupt
        return n

    explorer = Explorer(
        "slow", figure, lambda prepared: str(prepared), prepare, n=ladder("n", 1, [1, 5])
    )
    explorer.controls["n"].value = 5
    assert "Working" in signs[0] and explorer.sign.value == ""
    assert "Interrupted" in explorer.error.value and explorer.picture.layout.visibility == "hidden"
    explorer.retry.click()
    assert explorer.caption.get_text() == "5" and not explorer.picture.layout.visibility


def test_steps_in_a_dict_go_by_their_keys():
    figure, _ = new_figure(height=1.5)
    explorer = Explorer(
        "epochs", figure, lambda prepared, step: prepared[step], lambda: {0: "first", 150: "last"}
    )
    assert explorer.caption.get_text() == "last" and not explorer.controls["step"].readout
    assert explorer.children[1].children[1].value == "150"


def test_a_ladder_shows_its_number_where_it_cannot_be_typed_over():
    control = ladder("rate", 0.01, [0.01, 0.1, 1])
    rail, number = control.children
    assert number.value == "0.01" and not rail.readout
    rail.index = 2
    assert (control.value, number.value) == (1, "1")
