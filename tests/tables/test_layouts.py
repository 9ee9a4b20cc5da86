"""However a table is laid out, it reads as the clean file does."""

import gzip
import re
from io import StringIO

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from labkit import read_table
from labkit.paths import DATA
from labkit.tables import GuessWarning
from tests.tables.archives import zipped

pytestmark = pytest.mark.filterwarnings("error")
NUMBERS = "length,width,kind\n5.1,3.5,a\n4.9,3,a\n7,3.2,b\n6.4,3.25,b\n6.3,3.3,c\n5.8,2.7,c\n"
WORDS = (DATA / "weather.csv").read_text()


def below_header(text, line):
    return text.replace("\n", f"\n{line}\n", 1)


def commas(text):
    return "," * text.splitlines()[0].count(",")


FORMS = {
    "semicolons": lambda t: t.replace(",", ";"),
    "tabs": lambda t: t.replace(",", "\t"),
    "spaces": lambda t: t.replace(",", " "),
    "aligned": lambda t: re.sub(r"([^,\n]*),", lambda cell: cell[1].ljust(14), t),
    "spaces and a tab": lambda t: re.sub(r",(\w+)\n", r"\t\1\n", t).replace(",", "   "),
    "padded": lambda t: t.replace(",", " , "),
    "quoted": lambda t: re.sub(r"[^,\n]+", r'"\g<0>"', t),
    "markdown": lambda t: "```\n" + below_header(re.sub("(?m)^(?=.)|,", "| ", t), "|---|") + "```",
    "decimal commas": lambda t: t.replace(",", ";").replace(".", ","),
    "decimal commas and spaces": lambda t: t.replace(",", " ").replace(".", ","),
    "windows": lambda t: t.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda t: t.replace("\n", "\r"),
    "utf-16": lambda t: t.replace(",", "\t").encode("utf-16"),
    "gzip": lambda t: gzip.compress(t.encode()),
    "zip": lambda t: zipped({"data/table.csv": t}),
    "zip from a Mac": lambda t: zipped({"d/": "", "d/t.csv": t, "__MACOSX/d/._t.csv": "\0\5"}),
    "sep line": lambda t: "sep=:\n" + t.replace(",", ":"),
    "title": lambda t: "Results, week 3\n\n" + t,
    "padded title": lambda t: f"Results{commas(t)}\n{commas(t)}\n{t}",
    "title as wide as the table": lambda t: (
        f"Lab{' data' * len(commas(t))}\n" + t.replace(",", " ")
    ),
    "details": lambda t: "Operator,Lab 2\nRows,14\n\n" + t,
    "comments": lambda t: "# from the lab\n# " + t.replace(",", " "),
    "group labels": lambda t: f"inputs{commas(t)}output\n{t}",
    "empty rows": lambda t: below_header(t, "  ") + f"{commas(t)}\n\n",
    "empty columns": lambda t: re.sub(r"(?m)^(.+)$", r",\1,,", t),
    "source": lambda t: t + "\nSource: our own measurements\n",
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("clean", [NUMBERS, WORDS], ids=["numbers", "words"])
def test_every_form_reads_as_the_clean_file(read, clean, form):
    expected = pd.read_csv(StringIO(clean), dtype={"windy": str})
    assert_frame_equal(read(FORMS[form](clean)), expected)


@pytest.mark.parametrize("clean", [NUMBERS, WORDS], ids=["numbers", "words"])
def test_without_a_header_no_row_is_lost(read, clean):
    table = read("A title\n" + clean.partition("\n")[2])
    assert table.to_numpy().tolist() == read(clean).to_numpy().tolist()
    assert table.columns[0] == "column 1"


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (below_header(NUMBERS, "cm,cm,"), "units"),
        (NUMBERS + "35.5,18.95,Total\n", "1 line of totals"),
        (NUMBERS.replace("5.8,", "length,width,kind\n5.8,"), "repeat of the header"),
    ],
)
def test_rows_that_are_not_data_are_skipped_with_a_note(read, text, note):
    table = read(text)
    assert_frame_equal(table, read(NUMBERS))
    assert note in table.attrs["notes"][0]


def test_an_odd_first_row_stays_data(read):
    assert read("a,b\n\nrare,odd\nx,y\nx,y\n")["a"].tolist() == ["rare", "x", "x"]
    assert read("1,,\n2,3,4\n3,4,5\n").shape == (3, 3)
    assert read("Group 1,2\nGroup 2,3\n")["column 2"].tolist() == [2, 3]


def test_every_column_gets_its_own_name(read):
    assert list(read("x,x,,x 2\n1,2,3,4\n")) == ["x", "x 3", "column 3", "x 2"]
    assert list(read('"a" "b"\n"1" 1.5 2\n"2" 2.5 3\n"3" 1 1\n')) == ["column 1", "a", "b"]
    assert list(read("petal length  kind\n5.1  a b\n4.9  c\n")) == ["petal length", "kind"]


@pytest.mark.parametrize(
    "text", ["0,1,2\n1.5,2.5,7\n2.5,8,9\n", "land,2019,2020\nA,1,2\nB,3,4\n", "a,b\nc,d\ne,f\n"]
)
def test_a_doubtful_header_warns_and_the_argument_settles_it(read, text):
    with pytest.warns(GuessWarning, match="header=False"):
        assert len(read(text)) == 2
    assert len(read(text, header=True)) == 2
    assert len(read(text, header=False)) == 3


def test_skip_and_sep(read):
    assert read("1:1\n2:2\na:b\n3:4\n", skip=2, sep=":").to_dict("list") == {"a": [3], "b": [4]}


@given(
    rows=st.lists(
        st.tuples(
            st.floats(-1e30, 1e30), st.integers(-999, 10**9), st.sampled_from(["p, q", 'r"'])
        ),
        min_size=1,
        max_size=12,
    ),
    sep=st.sampled_from(",;\t|"),
)
def test_what_pandas_writes_comes_back_exactly(tmp_path_factory, rows, sep):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    pd.DataFrame(rows, columns=["x", "n", "word"]).to_csv(path, sep=sep, index=False)
    table = read_table(path, decimal=".")
    assert list(table.itertuples(index=False, name=None)) == rows


@pytest.mark.parametrize(
    "footer", ["35.5,18.95,", ",18.95,", "35.5,3.16,Razem", "5.917,3.158,\n0.81,0.28,"]
)
def test_totals_and_means_are_known_by_their_arithmetic(read, footer):
    with pytest.warns(GuessWarning, match="line 8 holds the totals"):
        assert_frame_equal(read(NUMBERS + footer), read(NUMBERS))


@pytest.mark.parametrize("last", ["5.917,3.158,a", "35.5,3,d", "5.917,,d", "0,0,d"])
def test_data_that_resemble_a_summary_stay(read, last):
    assert len(read(NUMBERS + last)) == 7


@pytest.mark.parametrize("footer", ["[End]", "END", "6,3,Moyenne\n1,0,Écart-type"])
def test_other_footers(read, footer):
    assert_frame_equal(read(NUMBERS + footer), read(NUMBERS))


def test_a_slip_in_the_first_row_does_not_make_it_the_header(read):
    with pytest.raises(ValueError, match="line 2 has '<5' among the numbers of 'length'"):
        read(NUMBERS.replace("5.1", "<5"))


def test_wavelengths_as_headings(read):
    with pytest.warns(GuessWarning, match="header=False"):
        assert read("400,450,500,550,kind\n.1,.2,.4,.3,a\n.2,.1,.5,.6,b\n").shape == (2, 5)


@pytest.mark.parametrize("label", ["{} Total", "Subtotal", "{} Ergebnis"])
def test_subtotals_are_skipped(read, label):
    groups = {"clay": [(1.5, 20), (2.5, 31)], "loam": [(4, 12)], "sand": [(3, 7), (6, 9), (1, 5)]}
    clean, saved = ["soil,water,crop"], ["soil,water,crop"]
    for soil, rows in groups.items():
        lines = [f"{soil},{water},{crop}" for water, crop in rows]
        clean += lines
        saved += [*lines, ",".join([label.format(soil), *(str(sum(c)) for c in zip(*rows))])]
    table = read("\n".join([*saved, "Grand Total,18,84"]))
    assert table.equals(read("\n".join(clean)))
    assert "Skipped 4 lines of totals, from line 4." in table.attrs["notes"]


def test_a_level_called_total_is_data(read):
    assert len(read("cover,light\npart,3\nnone,8\ntotal,1\npart,4\ntotal,0.5\nnone,9\n")) == 6


def test_aligned_columns_may_be_one_space_apart(read):
    table = read(
        "Full name Height (cm) Mark\nAnna Lee  170         pass\nBo Diaz   182         fail\n"
    )
    assert list(table) == ["Full name", "Height (cm)", "Mark"]
    assert table["Full name"].tolist() == ["Anna Lee", "Bo Diaz"]


def test_a_spaced_header_taken_for_a_title_warns(read):
    text = "petal length petal width\n1.5 2\n2.5 3\n3.5 1\n"
    with pytest.warns(GuessWarning, match="skip=1"):
        assert read(text).equals(read(text, skip=1))


def test_one_named_column_of_decimal_commas(read):
    text = "Gewicht\n5,23\n4,1\n6,05\n"
    with pytest.warns(GuessWarning, match="sep=','"):
        assert read(text).to_dict("list") == {"Gewicht": [5.23, 4.1, 6.05]}
    assert read(text, sep=",").shape == (3, 2)


def test_cells_beside_the_table_are_skipped(read):
    table = read(NUMBERS.replace("\n", ",,,\n").replace("3,a,,,", "3,a,,mean,5.9"))
    assert_frame_equal(table, read(NUMBERS))
    assert "right of the table" in table.attrs["notes"][0]
    assert read("a,b,\n1,2,\n3,4,late\n5,6,\n").shape == (3, 3)


@pytest.mark.parametrize(
    "title", ["Tuesday", "\nDay 2", "Tuesday,,", "\nTuesday\nOperator,Lab 2\n"]
)
@pytest.mark.parametrize("clean", [NUMBERS, WORDS], ids=["numbers", "words"])
def test_blocks_under_titles_are_one_table(read, clean, title):
    header, *rows = clean.splitlines()
    blocks = ["Monday", header, *rows[:3], title, header, *rows[3:]]
    with pytest.warns(GuessWarning, match="Joined the block under"):
        assert_frame_equal(read("\n".join(blocks)), read(clean))


def test_an_odd_row_above_a_repeat_of_the_header_is_no_title(read):
    header = WORDS.partition("\n")[0]
    assert len(read(f"{WORDS}fog,icy,low,FALSE,never\n{header}\nsunny,hot,high,TRUE,no\n")) == 16


@pytest.mark.parametrize("sep", ", ")
def test_each_block_may_have_its_own_total(read, sep):
    block = "id,x\n" + "".join(f"{n},{n}.5\n" for n in range(1, 9))
    with pytest.warns(GuessWarning, match="Site B"):
        table = read(f"Site A\n{block}Total,40\n\nSite B\n{block}Total,40\n".replace(",", sep))
    assert table.to_dict("list") == {
        "id": [*range(1, 9)] * 2,
        "x": [n + 0.5 for n in range(1, 9)] * 2,
    }


def test_a_short_first_block_is_no_preamble(read):
    block = "\n\nkind,n\nred,1\nblue,2\nred,3\nblue,4\n"
    with pytest.warns(GuessWarning, match="Week 2"):
        assert len(read(f"Week 1{block}Week 2{block}")) == 8
