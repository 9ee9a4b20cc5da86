import json

import pandas as pd
import pytest

from labkit import read_table
from labkit.tables import GuessWarning


@pytest.mark.filterwarnings("ignore::labkit.tables.GuessWarning")
def test_every_file_has_its_shape_header_gaps_and_numbers(tables):
    expectations = json.loads((tables / "expected.json").read_text())
    assert expectations
    for name, expected in expectations.items():
        table = read_table(tables / name)
        assert list(table.shape) == expected["shape"], name
        assert (table.columns[-1] != f"column {table.shape[1]}") == expected["header"], name
        assert table.isna().sum().sum() == expected["missing_cells"], name
        for _, words in table.select_dtypes("str").items():
            assert pd.to_numeric(words, errors="coerce").isna().mean() > 0.9, name


def test_points_beside_decimal_commas_are_thousands_and_it_says_so(tables):
    path = tables / "beer-decimal-commas.csv"
    with pytest.warns(GuessWarning, match=r"'25.461' as 25461.*decimal='\.'"):
        assert read_table(path).iloc[0, [1, -1]].tolist() == [27.3, 25461]
    assert read_table(path, decimal=".").iloc[0, [1, -1]].tolist() == [27.3, 25.461]


def test_values_agree_with_pandas_when_it_is_told_the_format(tables):
    for name, options in {
        "winequality-red.csv": {"sep": ";"},
        "wine.data": {"header": None},
        "auto-mpg.data": {"header": None, "sep": r"\s+", "na_values": "?"},
    }.items():
        theirs = pd.read_csv(tables / name, **options)
        ours = read_table(tables / name).set_axis(theirs.columns, axis="columns")
        pd.testing.assert_frame_equal(ours, theirs, check_dtype=False, rtol=1e-12, atol=0)
    assert read_table(tables / "flat-prices-utf16.txt")["dongName"][0] == "개포동"
