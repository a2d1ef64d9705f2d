import numpy as np
import pandas as pd
import pytest

from rparity import r


@pytest.fixture
def claims():
    """Two hundred rows with a gap in `age`, a class that the predictors partly explain, and an amount."""
    draws = r.Generator(3)
    age, region = draws.rnorm(200, 40, 10).round(), draws.sample(["north", "South", "east"], 200, replace=True)
    risk = (age - 40) / 10 + (region == "east") + draws.rnorm(200, 0, 0.7)
    age[:5] = np.nan
    return pd.DataFrame({"age": age, "region": region, "fraud": np.where(risk > 0.4, "Yes", "no"), "amount": risk})
