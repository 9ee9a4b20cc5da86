import hashlib
import shutil
import struct
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import numpy as np
import openpyxl
import pytest
from sklearn import datasets as theirs

from labkit import datasets


@pytest.mark.parametrize(
    ("name", "shape", "target"),
    [
        ("data0", (200, 3), "y"),
        ("letters", (20_000, 17), "letter"),
        ("weather", (14, 5), "play"),
        ("titanic", (2201, 4), "survived"),
        ("mtcars", (32, 11), "mpg"),
        ("stock_returns", (1859, 2), "FTSE"),
    ],
)
def test_shape_and_target(name, shape, target):
    table = getattr(datasets, f"load_{name}")()
    assert (table.shape, table.columns[-1]) == (shape, target)
    assert table.notna().all(axis=None)


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_equal_to_scikit_learns_copy(name):
    table = getattr(datasets, f"load_{name}")()
    X, y = getattr(theirs, f"load_{name}")(return_X_y=True)
    np.testing.assert_allclose(table.iloc[:, :-1], X)
    assert len(set(zip(table.iloc[:, -1], y))) == len(set(y))


def test_mnist_is_the_published_idx_files():
    def md5(array):
        header = struct.pack(f">{1 + array.ndim}I", 0x800 + array.ndim, *array.shape)
        return hashlib.md5(header + array.tobytes()).hexdigest()

    assert [md5(array) for part in datasets.load_mnist() for array in part] == [
        "6bbc9ace898e44ae57da46a324031adb",
        "a25bea736e30d166cdddb491f175f624",
        "2646ac647ad5339dbf082846283269ea",
        "27ae3e4e09519cfbb04c329615203637",
    ]


def test_a_missing_or_damaged_file_is_named(tmp_path, monkeypatch):
    shutil.copy(datasets.DATA / "README.md", tmp_path)
    (tmp_path / "iris.csv").write_bytes((datasets.DATA / "iris.csv").read_bytes()[:-30])
    monkeypatch.setattr(datasets, "DATA", tmp_path)
    with pytest.raises(ValueError, match=r"iris\.csv is damaged"):
        datasets.load_iris()
    with pytest.raises(FileNotFoundError, match=r"mnist\.npz is missing"):
        datasets.load_mnist()


def test_a_file_can_be_read_by_its_path():
    header = datasets.file_path("eu_stock_markets.csv").read_text().splitlines()[0]
    assert header == "DAX,SMI,CAC,FTSE"
    with pytest.raises(ValueError, match=r"no data file 'iris'.*iris\.csv"):
        datasets.file_path("iris")


@pytest.mark.parametrize("name", ["turkish-se-SP500vsMSCI.csv", "data_akbilgic.xlsx"])
def test_the_users_turkish_file(tables, name):
    returns = datasets.load_turkish_stocks(tables / name)
    assert returns["SP"] @ returns["EU"] / (returns["SP"] @ returns["SP"]) == pytest.approx(
        0.633945
    )


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The file that a loopback server gives in place of UCI's."""
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setattr(datasets, "TURKISH_URL", f"http://127.0.0.1:{server.server_port}/uci.xlsx")
    (tmp_path / "cache").mkdir()
    monkeypatch.setattr(datasets, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    yield tmp_path / "uci.xlsx"
    server.shutdown()
    server.server_close()


def test_only_a_good_download_is_cached(served):
    with pytest.raises(OSError, match=r"Could not download.*404"):
        datasets.load_turkish_stocks()
    served.write_text("<html>Please sign in, or go away</html>")
    with pytest.raises(OSError, match="Could not download"):
        datasets.load_turkish_stocks()

    book = openpyxl.Workbook()
    book.active.append([None, "TL BASED", "USD BASED", "imkb_x"])
    book.active.append(["date", "ISE", "ISE", "SP", "DAX", "FTSE", "NIKKEI", "BOVESPA", "EU", "EM"])
    for day in (5, 6, 7):
        book.active.append([f"2009-01-0{day}", *(day + column / 100 for column in range(1, 10))])
    book.save(served)
    expected = {"SP": [5.03, 6.03, 7.03], "EU": [5.08, 6.08, 7.08]}
    assert datasets.load_turkish_stocks().to_dict("list") == expected
    served.unlink()
    assert datasets.load_turkish_stocks().to_dict("list") == expected
