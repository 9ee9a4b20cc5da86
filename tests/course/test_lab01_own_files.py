import pytest

from tests.notebook_tools import run_with_changes

STOCKS = 'datasets.load_stock_returns("DAX", "FTSE")'
CARS = 'datasets.load_mtcars()[["mpg", "disp", "hp", "weight"]]'


@pytest.mark.parametrize(
    ("loader", "stocks", "cars"),
    [
        ("datasets.load_turkish_stocks", "turkish-se-SP500vsMSCI.csv", "mtcarsdata-4features.csv"),
        ("read_table", "turkish-spaces.txt", "mtcars-no-header.csv"),
    ],
)
def test_one_line_switches_the_data(tables, loader, stocks, cars):
    changes = {
        STOCKS: f"{loader}({str(tables / stocks)!r})",
        CARS: f"read_table({str(tables / cars)!r})",
    }
    text = run_with_changes("01", changes)
    assert "0.633945" in text and "over 536 days" in text
    assert "mpg = 37.285126 -5.344472" in text
