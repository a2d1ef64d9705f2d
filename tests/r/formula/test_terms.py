"""Limits and refusals. The order and labels of terms are compared with R's in test_design.py."""

import pandas as pd
import pytest

from rparity.errors import InputError, NotPortedError
from rparity.r.formula.frame import variable_columns
from rparity.r.formula.terms import expand_terms

WIDE = ["y", *(f"x{number}" for number in range(100))]


def test_columns_include_those_behind_the_dot_and_those_taken_out():
    terms = expand_terms("log(y) ~ . - b + I(pi * a)", ["a", "y", "b", "c d"])
    assert terms.columns == ("y", "a", "b", "c d")
    assert terms.labels == ("a", "`c d`", "I(pi * a)")


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ X1", "no column 'X1'. Did you mean 'x1'"),
        ("y ~ log(.)", "dot can stand only"),
        ("y ~ x1^x2", r"use I\(x\^2\)"),
        ("y ~ .^100", "more than 10,000 terms"),
        ("y ~ " + "*".join(WIDE[1:]), "more than 10,000 terms"),
        ("y ~ .^2:.^2", "more than 2,000,000 pairs"),
    ],
)
def test_refusals_name_their_cause(formula, message):
    with pytest.raises(InputError, match=message):
        expand_terms(formula, WIDE)


def test_a_huge_power_of_few_terms_stops_when_nothing_changes():
    assert expand_terms("y ~ (x1 + x2)^2000000000", WIDE).labels == ("x1", "x2", "x1:x2")


def test_variable_columns_keep_every_row_and_rs_names():
    table = pd.DataFrame({"y": [2, 1, 2], "a b": [4.0, None, 9.0]}, index=[7, 8, 9])
    response, plain, root = variable_columns(expand_terms("factor(y) ~ . + sqrt(`a b`)", table.columns), table)
    assert (response.name, list(response), list(response.cat.categories)) == ("factor(y)", [*"212"], [*"12"])
    assert plain.equals(table["a b"])
    assert (root.name, root.dropna().to_dict()) == ("sqrt(`a b`)", {7: 2, 9: 3})
    with pytest.raises(NotPortedError, match="matrix"):
        variable_columns(expand_terms("~ poly(y, 1)", table.columns), table)
