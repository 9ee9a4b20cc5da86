"""The course's data sets: DataFrames with the target last, but for MNIST.

data/README.md gives the origin and licence of each.
"""

import hashlib
import re
from pathlib import Path
from urllib.request import urlopen

import numpy as np
import pandas as pd
from platformdirs import user_cache_path

from labkit.arrays import Ints
from labkit.paths import DATA

TURKISH_URL = "https://archive.ics.uci.edu/ml/machine-learning-databases/00247/data_akbilgic.xlsx"
_RESTORE = "Restore it with `git restore data` in the course folder, or install labkit again."


def file_path(name: str) -> Path:
    """Where a bundled file such as "iris.csv" is, for code that reads the file itself."""
    names = sorted(_checksums())
    if name not in names:
        raise ValueError(f"There is no data file {name!r}. The files are {', '.join(names)}.")
    path = DATA / name
    if not path.exists():
        raise FileNotFoundError(f"The data file {path} is missing. {_RESTORE}")
    if hashlib.sha256(path.read_bytes()).hexdigest() != _checksums()[name]:
        raise ValueError(f"The data file {path} is damaged: its checksum is wrong. {_RESTORE}")
    return path


def load_data0() -> pd.DataFrame:
    """200 generated points near a line, with a column of ones."""
    return pd.read_csv(file_path("data0.txt"), sep="\t", names=["ones", "x", "y"])


def load_iris() -> pd.DataFrame:
    """150 flowers: four lengths in centimetres, and the species."""
    return pd.read_csv(file_path("iris.csv"))


def load_wine() -> pd.DataFrame:
    """178 wines: 13 chemical measurements, and the cultivar."""
    return pd.read_csv(file_path("wine.csv"))


def load_breast_cancer() -> pd.DataFrame:
    """569 tumours: 30 measurements of cell nuclei, and the diagnosis."""
    return pd.read_csv(file_path("breast_cancer.csv"))


def load_letters() -> pd.DataFrame:
    """20,000 printed capitals: 16 whole-number features, and the letter."""
    return pd.read_csv(file_path("letters.csv"))


def load_weather() -> pd.DataFrame:
    """14 days, all categorical: outlook, temperature, humidity, windy, and whether to play."""
    return pd.read_csv(file_path("weather.csv"), dtype=str)


def load_titanic() -> pd.DataFrame:
    """2,201 people, all categorical: class, sex, age, and whether they survived."""
    return pd.read_csv(file_path("titanic.csv"))


def load_mtcars() -> pd.DataFrame:
    """32 cars, indexed by model: ten features (weight in 1,000 lb), and miles per gallon."""
    return pd.read_csv(file_path("mtcars.csv"), index_col="model")


def load_stock_returns(x: str = "DAX", y: str = "FTSE") -> pd.DataFrame:
    """1,859 daily log returns, in order, of two of the indices DAX, SMI, CAC and FTSE."""
    prices = pd.read_csv(file_path("eu_stock_markets.csv"))
    if not {x, y} <= set(prices):
        raise ValueError(f"The indices are {', '.join(prices)}; got {x!r} and {y!r}.")
    return np.log(prices[[x, y]]).diff().dropna().reset_index(drop=True)


def load_mnist() -> tuple[tuple[Ints, Ints], tuple[Ints, Ints]]:
    """(train images, labels), (test images, labels), in uint8, as Keras's loader gives them."""
    with np.load(file_path("mnist.npz")) as arrays:
        return (arrays["x_train"], arrays["y_train"]), (arrays["x_test"], arrays["y_test"])


def load_turkish_stocks(path: str | Path | None = None) -> pd.DataFrame:
    """536 daily returns of the S&P 500 (SP) and of MSCI Europe (EU).

    `path` is your copy of UCI's workbook, or a table of just those two columns.
    Without it the workbook is downloaded, once.
    """
    if path is not None:
        return _turkish_columns(Path(path))
    cached = user_cache_path("labkit", ensure_exists=True) / "data_akbilgic.xlsx"
    if not cached.exists():
        _download_turkish_stocks(cached)
    return _turkish_columns(cached)


def _turkish_columns(path: Path) -> pd.DataFrame:
    from labkit.tables import read_table

    table = read_table(path)
    table = table.rename(columns=lambda name: str(name).upper())
    if {"SP", "EU"} <= set(table):
        return table[["SP", "EU"]]
    if table.shape[1] != 2:
        raise ValueError(f"{path} has neither columns named SP and EU nor exactly two columns.")
    return table.set_axis(["SP", "EU"], axis="columns")


def _download_turkish_stocks(cached: Path) -> None:
    unchecked = cached.with_stem("unchecked")
    try:
        with urlopen(TURKISH_URL, timeout=30) as response:
            unchecked.write_bytes(response.read())
        _turkish_columns(unchecked)  # a sign-in page must not be cached as the data
    except (OSError, ValueError) as error:
        raise OSError(
            f"Could not download {TURKISH_URL} ({error}). "
            "Fetch it another way and pass its path to load_turkish_stocks."
        ) from None
    unchecked.replace(cached)


def _checksums() -> dict[str, str]:
    """Each bundled file's SHA-256, as data/README.md lists them."""
    listing = (DATA / "README.md").read_text(encoding="utf-8")
    return {name: digest for digest, name in re.findall(r"([0-9a-f]{64})  (\S+)", listing)}
