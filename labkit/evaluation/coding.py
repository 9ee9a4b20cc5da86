"""Turning columns into what a model takes. Each step learns only from the rows it is fitted to."""

from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, OneHotEncoder, OrdinalEncoder, StandardScaler

from labkit.arrays import Floats
from labkit.evaluation.problem import Problem

BINS, MOST_CODES = 5, 20


def as_numbers(problem: Problem, scaled: bool = False) -> ColumnTransformer:
    """Numeric features with their gaps imputed, and categorical ones one-hot encoded."""
    numbers = make_pipeline(_imputer(), StandardScaler()) if scaled else _imputer()
    one_hot = OneHotEncoder(
        handle_unknown="infrequent_if_exist",
        max_categories=problem.most_levels,
        sparse_output=False,
    )
    return ColumnTransformer(
        [("numeric", numbers, problem.numeric), ("categorical", one_hot, problem.categorical)]
    )


def as_scaled_numbers(problem: Problem) -> ColumnTransformer:
    return as_numbers(problem, scaled=True)


def as_levels(problem: Problem) -> ColumnTransformer:
    """A code for each level. Measurements are first cut into bins with equally many rows."""
    numbers = problem.X[problem.numeric]
    are_codes = (numbers.nunique() <= MOST_CODES) & (numbers.fillna(0) % 1 == 0).all()
    measured = list(numbers.columns[~are_codes])
    bins = KBinsDiscretizer(BINS, encode="ordinal", quantile_method="linear", subsample=None)
    codes = OrdinalEncoder(
        handle_unknown="use_encoded_value", unknown_value=-1, encoded_missing_value=-2
    )
    return ColumnTransformer([("bins", make_pipeline(_imputer(), bins), measured)], remainder=codes)


def scaled_rows(problem: Problem) -> Floats:
    """Every row, standardised and one-hot encoded: for clustering, where no row is tested."""
    return as_scaled_numbers(problem).fit_transform(problem.X)


def _imputer() -> SimpleImputer:
    return SimpleImputer(strategy="median", keep_empty_features=True)
