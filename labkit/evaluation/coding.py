"""Turning columns into what a model takes. Each step learns only from the rows it is fitted to."""

from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, OneHotEncoder, OrdinalEncoder, StandardScaler

from labkit.arrays import Floats
from labkit.evaluation.problem import Problem

BINS, MOST_CODES = 5, 20


def as_numbers(problem: Problem, scaled: bool = False) -> ColumnTransformer:
    """Numbers with their gaps filled, and a 0/1 column for each level of the words."""
    numbers = make_pipeline(_filler(), StandardScaler()) if scaled else _filler()
    words = OneHotEncoder(
        handle_unknown="infrequent_if_exist",
        max_categories=problem.most_levels,
        sparse_output=False,
    )
    return ColumnTransformer(
        [("numbers", numbers, problem.numbers), ("words", words, problem.words)]
    )


def as_scaled_numbers(problem: Problem) -> ColumnTransformer:
    return as_numbers(problem, scaled=True)


def as_levels(problem: Problem) -> ColumnTransformer:
    """A code for each level. Measurements are first cut into bins with equally many rows."""
    numbers = problem.X[problem.numbers]
    are_codes = (numbers.nunique() <= MOST_CODES) & (numbers.fillna(0) % 1 == 0).all()
    measured = list(numbers.columns[~are_codes])
    bins = KBinsDiscretizer(BINS, encode="ordinal", quantile_method="linear", subsample=None)
    codes = OrdinalEncoder(
        handle_unknown="use_encoded_value", unknown_value=-1, encoded_missing_value=-2
    )
    return ColumnTransformer([("bins", make_pipeline(_filler(), bins), measured)], remainder=codes)


def scaled_rows(problem: Problem) -> Floats:
    """Every row as z-scores and 0/1 columns: for clustering and pictures, where none is tested."""
    return as_scaled_numbers(problem).fit_transform(problem.X)


def _filler() -> SimpleImputer:
    return SimpleImputer(strategy="median", keep_empty_features=True)
