import pandas as pd
import pytest

from rparity import r

DTYPES = {"double": "float64", "integer": "Int64", "logical": "boolean", "character": "str"}


def _column(stored):
    if stored["type"] in DTYPES:
        return pd.Series(stored["values"], dtype=DTYPES[stored["type"]])
    codes = [-1 if code is None else code - 1 for code in stored["values"]]
    return pd.Categorical.from_codes(codes, stored["levels"], ordered=stored["type"] == "ordered")


@pytest.fixture
def frame():
    """Rebuild a data frame from the columns that a fixture stores."""
    return lambda stored: pd.DataFrame({name: _column(values) for name, values in stored.items()})


@pytest.fixture
def loans():
    """Sixty rows: two numbers, a factor, and a response that they partly explain."""
    draws = r.Generator(7)
    age, debt = draws.rnorm(60), draws.runif(60)
    home = r.factor(draws.sample(["own", "rent", "free"], 60, replace=True))
    bad = r.factor(["yes" if risk > 0.5 else "no" for risk in debt - age + draws.rnorm(60)])
    return pd.DataFrame({"age": age, "debt": debt, "home": home, "bad": bad})
