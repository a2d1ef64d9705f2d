"""A faithful port of fixtures/audit/kinds.R."""

import datetime

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

from rparity import checkpoint

bits = [0.1 + 0.2, 1e-310, -0.0, np.inf, None, np.nan]
flags = pd.array([True, None, False])
words = ['naïve "quoted"', "", None, "tab\there"]
grade = pd.Categorical(["b", "a", None])
days = [datetime.date(2020, 2, 29), None]
moment = pd.Timestamp("2021-03-04 05:06:07")
grid = pd.DataFrame({"c": [5, 6], "a": [1, 2], "b": [3, 4]})
people = pd.DataFrame({"age": [30, np.nan, 41], "first_name": ["Ann", "Bo", "Ann"]}, index=[7, 5, 3])
counts = people["first_name"].value_counts(ascending=True)
nested = {"inner": {"label": "x", "sizes": np.arange(1, 4)}, "rate": 0.5}
line = LinearRegression().fit(pd.DataFrame({"x": range(1, 6)}), [2, 4, 5, 4, 5])


def square(x):
    return checkpoint("square", x**2)


total = 0
for i in range(1, 4):
    total += square(i)
