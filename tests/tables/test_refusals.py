import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labkit import read_table


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ("", "empty"),
        (" \n,,\n", "empty"),
        ("a,b\n", "no data"),
        (gzip.compress(b"a,b\n1,2\n" * 99, mtime=0), "CSV"),
        (np.random.default_rng(0).bytes(999), "CSV"),
        (np.arange(99).tobytes(), "binary"),
        ('[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]', "JSON"),
        ("<!DOCTYPE html>\n<p>a,b</p>", "web page"),
        ("a,b\n1,2\n3\n4,5\n", "line 3 has 1 cell"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "line 3 has 3 cells"),
        ("1,2\n3,4,5\n6,7,8\n", "line 1 has 2 cells"),
        ("a,b,c\n1,2,3\n4,5,6\n7,8", "line 4 has 2 cells"),
        ("a,b\n1,2,3\n4,5,6\n7,8,9\n", "line 1 has 2 cells"),
        ("1  2\tx\n" * 20 + "1  2  3\tx\n", "line 21 has 4 cells"),
        ('a,b\n1,"x\n2,y\n3,z\n', 'line 2.*closing "'),
        ("@relation r\n@attribute a real\n@data\n{0 1}\n", "sparse"),
    ],
    ids=range(16),
)
def test_one_line_names_the_file_and_the_cause(read, contents, cause):
    with pytest.raises(ValueError, match=rf"\ACannot read table.csv: .*{cause}.*\Z"):
        read(contents)


@pytest.mark.parametrize(
    "options",
    [{"header": 0}, {"skip": -1}, {"sep": "ab"}, {"decimal": ";"}, {"encoding": "nonsense"}],
)
def test_bad_arguments(read, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        read("a,b\n1,2\n", **options)


def test_no_such_file_or_a_folder(tmp_path):
    with pytest.raises(FileNotFoundError, match="no file 'absent'"):
        read_table(tmp_path / "absent")
    with pytest.raises(IsADirectoryError, match="folder"):
        read_table(tmp_path)


@pytest.mark.parametrize("limit", ["reader.MAX_BYTES", "grid.MAX_CELLS"])
@pytest.mark.parametrize("row", ["1,2\n", "1 2\n"])
def test_size_limits(read, monkeypatch, limit, row):
    monkeypatch.setattr(f"labkit.tables.{limit}", 1000)
    assert len(read(row * 200)) == 200
    with pytest.raises(ValueError, match="limit"):
        read(row * 600)


PIECES = [
    *',,;\t "\n\n\n#-.?%',
    "1",
    "0",
    "2.5",
    "1,234",
    "a",
    "b c",
    "NA",
    "Total",
    "1/2/2024",
    "$",
]


@pytest.mark.filterwarnings("ignore::labkit.tables.GuessWarning")
@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_a_table_or_our_own_message(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_text(text)
    try:
        assert read_table(path).size
    except ValueError as error:
        assert str(error).endswith((".", "?")) and "\n" not in str(error)
