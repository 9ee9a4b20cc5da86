import pytest

from labkit.datasets import load_stock_returns
from labkit.explorers.lab01 import explore_subsets


@pytest.mark.slow
@pytest.mark.parametrize("units", [1, 100])
def test_every_slope_stays_on_its_axis(units):
    explorer = explore_subsets(load_stock_returns() * [1, units])
    ax = explorer.figure.axes[1]
    explorer.controls["percent"].value = 1
    for seed in range(0, 21, 4):
        explorer.controls["seed"].value = seed
        with explorer.moving_parts():
            slopes = ax.lines[-1].get_ydata()
        low, high = ax.get_ylim()
        assert len(slopes) == 20 and low < slopes.min() and slopes.max() < high
