import numpy as np
import pytest
from scipy.ndimage import center_of_mass

from labkit.experiments.digits import flat_mnist
from labkit.explorers.drawing_pad import as_mnist
from labkit.explorers.lab05 import A_FOUR, explore_drawing


def arc(x, y, width, height, start=0, stop=360):
    angles = np.radians(np.linspace(start, stop, 30))
    return np.column_stack([x + width * np.cos(angles), y + height * np.sin(angles)]).tolist()


DRAWINGS = {
    0: [arc(0.5, 0.5, 0.25, 0.35)],
    1: [[[0.52, 0.1], [0.48, 0.9]]],
    2: [[*arc(0.5, 0.35, 0.2, 0.18, 190, 400), [0.28, 0.8], [0.8, 0.8]]],
    3: [arc(0.5, 0.32, 0.2, 0.16, 210, 450) + arc(0.5, 0.66, 0.22, 0.18, 270, 510)],
    4: A_FOUR,
    5: [[[0.75, 0.2], [0.38, 0.2], [0.35, 0.45], *arc(0.45, 0.63, 0.22, 0.18, 250, 510)]],
    6: [arc(0.65, 0.65, 0.33, 0.5, 260, 180) + arc(0.52, 0.68, 0.2, 0.17, 180, -180)],
    7: [[[0.25, 0.2], [0.75, 0.2], [0.45, 0.85]]],
    8: [arc(0.52, 0.32, 0.16, 0.15), arc(0.48, 0.65, 0.17, 0.18)],
    9: [[*arc(0.5, 0.33, 0.18, 0.15), [0.58, 0.85]]],
}


@pytest.fixture(scope="module")
def explorer():
    return explore_drawing()


@pytest.mark.parametrize("digit", DRAWINGS)
def test_a_digit_is_read_wherever_and_however_large_it_is_drawn(explorer, digit):
    small = [(0.2 * np.array(stroke) + [0.7, 0.05]).tolist() for stroke in DRAWINGS[digit]]
    for strokes in (DRAWINGS[digit], small):
        explorer.controls["strokes"].value = strokes
        assert explorer.caption.get_text().startswith(f"read as {digit},")


def test_drawings_have_the_size_and_the_centre_of_real_images():
    real = flat_mnist()[0][:10].reshape(-1, 28, 28)
    for image in [*real, *map(as_mnist, DRAWINGS.values())]:
        assert np.ptp(np.nonzero(image), axis=1).max() + 1 == 20
        np.testing.assert_allclose(center_of_mass(image), 14, atol=0.5)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("strokes", [[[[0.5, 0.5]]], [[[0, 1], [1, 1]]], [[[0, 0]], [[1, 1]]]])
def test_dots_and_flat_lines_make_an_image(strokes):
    assert as_mnist(strokes).max() == 255


def test_an_empty_pad_asks_for_a_digit(explorer):
    explorer.controls["strokes"].value = []
    assert explorer.caption.get_text() == "draw a digit on the pad"
