from datetime import date
from io import BytesIO

import openpyxl
import pandas as pd
import pytest
import xlwt

from labkit.tables import GuessWarning
from tests.tables.archives import zipped

pytestmark = pytest.mark.filterwarnings("error")


def xlsx(**sheets):
    book, file = openpyxl.Workbook(), BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def xls(**sheets):
    book, file = xlwt.Workbook(), BytesIO()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for i, row in enumerate(rows):
            for j, cell in enumerate(row):
                sheet.write(i, j, cell)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("save", [xlsx, xls])
def test_a_table_anywhere_on_its_sheet(read, save):
    rows = [
        ["Title"],
        [],
        [None, "x", "typed", "windy"],
        [None, 1.234, "2,5", True],
        [None, 2, 3, False],
    ]
    expected = {"x": [1.234, 2], "typed": [2.5, 3], "windy": ["TRUE", "FALSE"]}
    assert read(save(data=rows)).to_dict("list") == expected


def test_only_a_typed_number_can_be_in_doubt(read):
    with pytest.warns(GuessWarning, match="'typed'"):
        table = read(xlsx(data=[["stored", "typed"], [1.234, "1.200"], [2.345, "850"]]))
    assert table.to_dict("list") == {"stored": [1.234, 2.345], "typed": [1200, 850]}


def test_group_labels_above_a_header_with_a_repeated_name(read):
    labels = [None, "TL BASED", "USD BASED", "imkb_x"]
    names = ["date", "ISE", "ISE", "SP", "DAX", "FTSE", "NIKKEI", "BOVESPA", "EU", "EM"]
    days = [[date(2009, 1, day), *(day + j / 10 for j in range(9))] for day in (5, 6, 7)]
    table = read(xlsx(data=[labels, names, *days]))
    assert list(table) == [*names[:2], "ISE 2", *names[3:]]
    assert table.loc[0, ["date", "SP", "EU"]].tolist() == [pd.Timestamp("2009-01-05"), 5.2, 5.7]


def test_the_largest_sheet_is_read_unless_one_is_named(read):
    book = xlsx(small=[["a"], [1]], large=[["b", "c"], [1, 2], [3, 4]])
    with pytest.warns(GuessWarning, match="'small'.*sheet="):
        assert list(read(book)) == ["b", "c"]
    assert list(read(book, sheet="small")) == ["a"]
    with pytest.raises(ValueError, match=r"no sheet 'other'.*'large'"):
        read(book, sheet="other")


def test_empty_and_damaged_workbooks(read):
    with pytest.raises(ValueError, match="empty"):
        read(xlsx())
    for save in (xlsx, xls):
        with pytest.raises(ValueError, match="damaged"):
            read(save(data=[[1, 2]])[:300])


@pytest.mark.slow
def test_a_workbook_is_measured_unpacked(read):
    parts = dict.fromkeys(["[Content_Types].xml", *"abcdefghijklmnopqrst"], b" " * 20_000_000)
    with pytest.raises(ValueError, match="unpacks to more than the limit"):
        read(zipped(parts))


def test_a_workbook_alone_in_a_zip(read):
    assert read(zipped({"t.xlsx": xlsx(data=[["a"], [1]])})).to_dict("list") == {"a": [1]}


@pytest.mark.parametrize(
    "rows",
    [
        "1.250, no\n2.500, 'not sure'\n0, no\n5, yes",
        "1.250 no\n2.500  'not sure'\n0\tno\n5 yes",
        "{0 1.250}\n{0 2.500, 1 'not sure'}\n{}\n{0 5,1 yes}",
    ],
    ids=["commas", "spaces", "sparse"],
)
@pytest.mark.parametrize("gap", [" ", "\n  "])
def test_arff_in_each_of_its_forms(read, rows, gap):
    head = f"@relation r\n@attribute x real\n@attribute y{gap}{{no,{gap}'not sure', yes}}\n@data\n"
    expected = {"x": [1.25, 2.5, 0, 5], "y": ["no", "not sure", "no", "yes"]}
    assert read(head + rows).to_dict("list") == expected


@pytest.mark.parametrize(
    ("declared", "cell"),
    [
        ("dd/MM/yyyy", "01/02/2024"),
        ("yyyyMMdd", "20240201"),
        ("\"d MMM yy 'at' HH:mm\"", '"1 Feb 24 at 00:00"'),
        ("", "2024-02-01T00:00:00"),
    ],
)
def test_arff_dates_follow_their_declared_format(read, declared, cell):
    table = read(f"@relation r\n@attribute day date {declared}\n@data\n{cell}\n?\n")
    assert table["day"].tolist() == [pd.Timestamp("2024-02-01"), pd.NaT]


def test_no_row_of_arff_is_taken_for_a_total(read):
    rows = "1,a\n" * 8 + "8,Total\n"
    assert len(read(f"@relation r\n@attribute x real\n@attribute y string\n@data\n{rows}")) == 9


def test_arff(read):
    table = read(
        "% a comment\n@RELATION r\n@attribute 'petal length' real\n@attribute note string\n"
        "@ATTRIBUTE grade{1,2}\n@data\n1.5, 'it\\'s, café', 1\n% another\n?,None,2 % why\n3,x,?\n"
    )
    assert table.astype(object).fillna("gap").to_dict("list") == {
        "petal length": [1.5, "gap", 3],
        "note": ["it's, café", "None", "x"],
        "grade": ["1", "2", "gap"],
    }


def test_a_cell_merged_downwards_counts_in_each_row(read):
    rows = [["x", "kind"], [1, "a"], [2], [3, "b"], [4], [5]]
    book, file = openpyxl.load_workbook(BytesIO(xlsx(data=rows))), BytesIO()
    book["data"].merge_cells("B2:B3")
    book["data"].merge_cells("B4:B5")
    book.save(file)
    assert read(file.getvalue())["kind"].fillna("gap").tolist() == ["a", "a", "b", "b", "gap"]


def test_csv_lines_in_one_column_are_split(read):
    assert read(xlsx(data=[["x,y"], ["1.5,a"]])).to_dict("list") == {"x": [1.5], "y": ["a"]}
    assert read(xlsx(data=[["x:y"], ["1.5:a"]]), sep=":").shape == (1, 2)
    assert read(xlsx(data=[["Weight, kg"], ["2,5"]])).to_dict("list") == {"Weight, kg": [2.5]}
    assert read(xlsx(data=[["2,5"], ["3,5"]])).shape == (2, 1)
