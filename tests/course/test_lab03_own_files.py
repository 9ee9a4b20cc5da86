import io
from contextlib import redirect_stdout

import matplotlib.pyplot as plt
import pytest

from tests.notebook_tools import replace_once, worked_notebook

pytestmark = pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
WEATHER = "datasets.load_weather()"
TWO_TABLES = "weather.iloc[:10], weather.iloc[10:, :-1]"


def run_until(heading, old, new):
    """The variables and the printed text of the cells before a heading, after one replacement."""
    notebook, variables = worked_notebook("03"), {}
    replace_once(notebook, old, new)
    end = next(i for i, cell in enumerate(notebook.cells) if heading in cell.source)
    with redirect_stdout(io.StringIO()) as text, plt.rc_context():
        for cell in notebook.cells[:end]:
            if cell.cell_type == "code" and not cell.source.startswith("check("):
                # The 200 splits only need to run, and a few of them show that.
                exec(cell.source.replace("range(200)", "range(5)"), variables)
    plt.close("all")
    assert "waits on" not in text.getvalue()
    return variables, text.getvalue()


@pytest.mark.parametrize(
    ("file", "prior", "posterior"),
    [
        ("weather-words.data", "P(yes) = 0.643", "0.795417"),
        ("weather.nominal.arff", "P(yes) = 0.643", "0.795417"),
        # These code their levels in other orders, so the worked day is another day.
        ("PlayTennis.xlsx", "P(Yes) = 0.643", "0.564460"),
        ("weather-codes.data", "P(1) = 0.643", "0.921036"),
        ("weather-codes-tabs.txt", "P(2) = 0.643", "0.327052"),
    ],
)
def test_one_line_switches_the_weather(tables, file, prior, posterior):
    variables, text = run_until("## 6.", WEATHER, f"read_table({str(tables / file)!r})")
    assert variables["levels"] == [3, 3, 2, 2]
    assert prior in text
    assert f"posterior {posterior}" in text


def test_a_training_file_and_a_test_file_without_targets(tables):
    files = [tables / "weather-train.txt", tables / "weather-test-no-target.txt"]
    _, text = run_until("## 4.", TWO_TABLES, ", ".join(f"read_table({str(f)!r})" for f in files))
    verdicts = [line.split()[-1] for line in text.splitlines() if "→" in line]
    assert verdicts == ["no", "yes", "yes", "no"]
    assert "error rate: None" in text


def test_a_word_that_only_the_test_file_has_is_reported(tmp_path):
    path = tmp_path / "days.txt"
    path.write_text("sunny hot high TRUE\nfoggy hot high FALSE\nsunny cool high TRUE\n")
    _, text = run_until("## 4.", TWO_TABLES, f"weather, read_table({str(path)!r}, header=False)")
    assert "Row 1 is left out" in text.split("kept")[-1]
    assert text.count("→") == 2
