"""Numbers, dates, words and gaps, in their many spellings."""

import pandas as pd
import pytest

from labkit.tables import GuessWarning

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def column(read):
    def column(cells, **options):
        text = "x\tn\n" + "".join(f"{cell}\t{n}\n" for n, cell in enumerate(cells))
        return [None if pd.isna(value) else value for value in read(text, **options)["x"]]

    return column


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ([".28", "3504.", "1E-3", "+2"], [0.28, 3504, 0.001, 2]),
        (["1,234.5", "1,000", "1,23,456"], [1234.5, 1000, 123456]),
        (["1.234,5", "1.000", "1 200", "1'300"], [1234.5, 1000, 1200, 1300]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["2.620", "2.875"], [2.62, 2.875]),
        (["5.1", "4,9"], [5.1, 4.9]),
        (["$1,200.50", "-$3", "($4)"], [1200.5, -3, -4]),
        (["5 cm", "7.5cm", "0"], [5, 7.5, 0]),
        (["08", "8", "10"], [8, 8, 10]),
        (["9007199254740993", "5"], [9007199254740993, 5]),
        (["−2", "５"], [-2, 5]),
        (["1", "?", "", "n/a", "#DIV/0!", "-", "inf", "2"], [1, *[None] * 6, 2]),
    ],
)
def test_numbers(column, cells, values):
    assert column(cells) == values


@pytest.mark.parametrize(
    "levels",
    [
        ["None", "low", "high"],
        ["TRUE", "FALSE"],
        ["NA", "EU"],
        ["1st", "2nd"],
        ["1_2", "3_4"],
        ["0", "1", "3+"],
        ["AA", "Aa", "aa"],
        ["AABB", "AaBb", "aabb"],
        ["Rr Yy", "rr yy"],
        ["01234", "1234", "20500"],
        ["9007199254740992", "9007199254740993"],
        ["18.00.00", "19.00.00", "09.30.00", "10.05.00"],
    ],
)
def test_levels_stay_as_written(column, levels):
    assert column(levels * 3) == levels * 3


def test_gaps_among_words(column):
    assert column(["male", "?", "NA", "", "male"]) == ["male", None, None, None, "male"]


def test_spellings_of_one_level_are_merged_unless_kept_as_text(column, read):
    cells = ["not sure", "Not  Sure", "not sure.", "not sure", "café", "cafe\u0301"]
    assert column(cells) == ["not sure"] * 4 + ["café"] * 2
    assert column(cells, text="x") == cells
    assert "'Yes' as 'yes'" in read("a,n\nyes,1\nyes,2\nYes,3\n").attrs["notes"][0]


@pytest.mark.parametrize("slip", ["about 5", "5 cm"])
def test_a_slip_among_numbers_is_refused_with_its_line(column, slip):
    cells = ["1", "2", slip, "4", "6"]
    with pytest.raises(ValueError, match=f"line 4 has '{slip}'.*missing='{slip}'"):
        column(cells)
    assert column(cells, missing=slip) == [1, 2, None, 4, 6]


def test_a_number_with_two_readings_is_never_read_silently(read, column):
    with pytest.warns(GuessWarning, match="decimal='.'"):
        assert read("a;b\n27,3;25.461\n2,5;28.900\n")["b"].tolist() == [25461, 28900]
    with pytest.warns(GuessWarning, match="decimal=','"):
        assert read('a,b\n1,"1,200"\n2,"3,400"\n')["b"].tolist() == [1200, 3400]
    with pytest.warns(GuessWarning, match="smaller numbers are whole"):
        assert column(["1.200", "850"]) == [1200, 850]
    with pytest.raises(ValueError, match=r"'1,200'.*ambiguous.*decimal="):
        column(["1,200", "3,400"])
    assert column(["1,200", "3,400"], decimal=",") == [1.2, 3.4]
    assert column(["1.200", "3.400"], decimal=",") == [1200, 3400]


@pytest.mark.parametrize(
    "spelling",
    ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y"],
)
def test_dates(column, spelling):
    days = pd.to_datetime(["2024-01-02", "2024-01-31"])
    assert column([*days.strftime(spelling), ""]) == [*days, None]


def test_two_digit_years_from_69_are_of_the_last_century(column):
    assert [day.year for day in column(["13/2/69", "13/2/05"])] == [1969, 2005]


def test_serial_dates(read):
    assert read("date,n\n45293,1\n45294,2\n")["date"][0] == pd.Timestamp("2024-01-02")


def test_dates_with_two_readings_stay_text_until_settled(column):
    cells = ["01/02/2024", "03/02/2024"]
    with pytest.warns(GuessWarning, match="day_first"):
        assert column(cells) == cells
    assert column(cells, day_first=True)[0].month == 2
    assert column(cells, day_first=False)[0].month == 1


def test_a_lone_minus_sign_is_utf_8(read):
    rows = [f"{n},2024-03-1{n},{n}.5,clay,yes" for n in range(8)]
    text = "\n".join(["plot,sown,height,soil,watered", *rows]).replace(",3.5", ",−3.5")
    assert read(text)["height"][3] == -3.5


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["Loë Näfé-Boçbôfé", "São Paulo", "Größe", "°C"])
def test_accents_survive(read, encoding, word):
    assert read(("n,word\n" + f"1.5,{word}\n" * 50).encode(encoding))["word"][0] == word


def test_another_code_page_can_be_named(read):
    contents = "n,word\n1,Москва\n".encode("cp1251")
    assert "encoding=" in read(contents).attrs["notes"][0]
    assert read(contents, encoding="cp1251")["word"][0] == "Москва"


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["$  1,200.50", "$ (4.00)", "$ -"], [1200.5, -4, 0]),
        (["yes", "yes", "Y", "1", "no", "no", "N"], ["yes"] * 4 + ["no"] * 3),
        (["M", "M", "male", "F"], ["M", "M", "M", "F"]),
        (["N", "no", "S"], ["N", "no", "S"]),
        (["red", "-", "blue"], ["red", None, "blue"]),
        (["+", "-", "++"], ["+", "-", "++"]),
    ],
)
def test_accounts_synonyms_and_dashes(column, cells, values):
    assert column(cells) == values


def test_a_missing_code_matches_with_trailing_zeros(column):
    assert column(["-999.00", "-999", "-999.5"], missing="-999") == [None, None, -999.5]


@pytest.mark.parametrize(
    "cell", ["20240310T143807", "2024/03/10 3:38:07 PM GMT+1", "2024/03/10 8:08:07 PM GMT+5:30"]
)
def test_compact_and_google_forms_timestamps(read, cell):
    assert str(read(f"when,x\n{cell},1\n")["when"][0]) == "2024-03-10 14:38:07"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "UTF8", "utf-16", "utf-16-be", "latin-1"])
def test_any_of_pythons_encodings_can_be_named(read, encoding):
    table = read("Größe,n\n1,2\n".encode(encoding), encoding=encoding)
    assert table.to_dict("list") == {"Größe": [1], "n": [2]}


def test_times_are_not_called_dates(read):
    assert read("time;n\n18.00.00;1\n19.30.00;2\n10.15.00;3\n").attrs["notes"] == []


def test_a_point_between_commas_is_a_decimal_point(read):
    assert read("a,b\n1.250,0.5\n5,1\n")["a"].tolist() == [1.25, 5]
    with pytest.warns(GuessWarning, match="decimal=','"):
        assert read("a,b\n1.250,2\n5,1\n")["a"].tolist() == [1.25, 5]
