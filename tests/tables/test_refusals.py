import gzip
import tarfile
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labkit import read_table
from tests.tables.archives import zipped


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ("", "empty"),
        (" \n,,\n", "empty"),
        ("a,b\n", "no data"),
        (gzip.compress(b"a,b\n1,2\n" * 99, mtime=0)[:-12], "damaged"),
        (gzip.compress(tarfile.TarInfo("a.csv").tobuf() + b"a,b\n1,2\n"), "tar archive"),
        (zipped({"a.csv": "1,2", "b.csv": "3,4"}), "'a.csv', 'b.csv'. Unpack"),
        ("a,b\n1,2\n3,4\n5,6\n\nWeek 2\nc,d,e\n1,2,3\n", "line 6 .* a second table"),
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
        ("@relation r\n@attribute a real\n@data\n{3 1}\n", "line 4 does not fit"),
        ("@relation r\n@attribute a real\n@data\n1\n2,3\n", "line 5 has 2 cells"),
    ],
    ids=range(20),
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


@pytest.mark.slow
@pytest.mark.parametrize("pack", [bytes, lambda b: gzip.compress(b, 1), lambda b: zipped({"t": b})])
def test_the_limit_in_bytes_counts_what_is_unpacked(read, pack):
    with pytest.raises(ValueError, match="limit of 100 MB"):
        read(pack(b"1,2\n" * 25_000_001))


@pytest.mark.slow
def test_too_many_cells_are_refused_before_they_fill_the_memory(read):
    contents = b"1,2\n" * 5_200_000
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="limit of 10,000,000 cells"):
            read(contents)
        assert tracemalloc.get_traced_memory()[1] < 10 * len(contents)
    finally:
        tracemalloc.stop()


PIECES = [
    *',,;\t "\n\n\n#-.?%{}',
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


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::labkit.tables.GuessWarning")
@settings(max_examples=400)
@given(
    st.sampled_from(["", "", "@relation r\n@attribute a real\n@attribute b {a,1}\n@data\n"]),
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join),
)
def test_any_text_gives_a_table_or_our_own_message(tmp_path_factory, head, text):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_text(head + text)
    try:
        assert read_table(path).size
    except ValueError as error:
        assert str(error).endswith((".", "?")) and "\n" not in str(error)
