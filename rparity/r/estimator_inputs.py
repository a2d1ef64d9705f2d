"""What the scikit-learn estimators of R's models share: reading X, y and `random_state`."""

from numbers import Integral
from typing import Any

import pandas as pd
from pandas.api import types
from sklearn.base import BaseEstimator
from sklearn.utils import assert_all_finite
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d, validate_data

from rparity.errors import InputError
from rparity.r.collation import sort_labels
from rparity.r.random.generator import Generator
from rparity.r.random.session import current_generator


def checked_frame(estimator: BaseEstimator, X: Any, *, reset: bool, **checks: Any) -> pd.DataFrame:
    """X under the names of the fit. A data frame with other columns than numbers keeps their types."""
    keep_columns = isinstance(X, pd.DataFrame) and not has_only_numbers(X)
    frame = pd.DataFrame(validate_data(estimator, X, reset=reset, skip_check_array=keep_columns, **checks))
    return frame.set_axis(getattr(estimator, "feature_names_in_", range(frame.shape[1])), axis=1)


def has_only_numbers(frame: pd.DataFrame) -> bool:
    return all(map(types.is_numeric_dtype, frame.dtypes))


def class_target(estimator: BaseEstimator, y: Any) -> pd.Categorical:
    """`y` with its own labels, in the order of R's `factor(y)`."""
    if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
        return pd.Categorical(y).remove_unused_categories()
    labels = finite_target(estimator, y)
    check_classification_targets(labels)
    response = pd.Categorical(labels)
    is_text = types.infer_dtype(response.categories) == "string"
    return response.reorder_categories(sort_labels(response.categories)) if is_text else response


def finite_target(estimator: BaseEstimator, y: Any) -> Any:
    """`y` as a vector, with nothing missing or infinite."""
    if y is None:
        raise InputError(f"{type(estimator).__name__} requires y to be passed, but the target y is None.")
    values = column_or_1d(y, warn=True)
    assert_all_finite(values, input_name="y")
    return values


def generator_of(random_state: Any) -> Generator:
    """The stream of R's seed, the given one, or with None the session's."""
    if random_state is None:
        return current_generator()
    if isinstance(random_state, Generator):
        return random_state
    if not isinstance(random_state, Integral):
        raise InputError(f"random_state must be R's seed, an r.Generator or None, not {random_state!r}.")
    return Generator(int(random_state))
