import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity.report import formats
from rparity.report.figures.canvas import label


@pytest.mark.parametrize(
    ("spell", "value", "text"),
    [
        (formats.fixed, 0.63921074, "0.639"),
        (formats.fixed, -0.0001, "0.000"),
        (formats.fixed, None, "–"),
        (formats.fixed, -math.inf, "-Inf"),
        (formats.signed, 0.028, "+0.028"),
        (formats.significant, 29.8811, "29.88"),
        (formats.significant, 3.0, "3"),
        (formats.significant, 999.97, "1000"),
        (formats.significant, 1234567.8, "1,234,568"),
        (formats.significant, 1.23456e12, "1.235e12"),
        (formats.significant, -1.23456e-7, "-1.235e-7"),
        (formats.significant, math.nan, "NaN"),
        (formats.small, 2.220446e-16, "2.2e-16"),
        (formats.small, 0.0, "0"),
        (formats.p_value, 0.00099, "<0.001"),
        (formats.p_value, 0.05, "0.050"),
        (formats.interval, (-0.1, 0.25), "-0.100 to 0.250"),
        (formats.interval, None, "–"),
    ],
)
def test_spelling(spell, value, text):
    assert spell(value) == text


@given(st.lists(st.floats(allow_nan=False), unique=True))
def test_different_edges_never_print_alike(edges):
    assert len(set(formats.distinct(edges))) == len(edges)


def test_edges_take_no_more_digits_than_they_need():
    assert formats.distinct([0.123456, 0.5, math.inf]) == ["0.1235", "0.5", "Inf"]
    assert formats.distinct([0.999951, 0.999992]) == ["0.99995", "0.99999"]


def test_control_characters_are_shown():
    assert formats.printable("a\x1b[2Jb\x00") == r"a\x1b[2Jb\x00"


@given(st.text(max_size=300), st.integers(10, 50), st.integers(1, 3))
def test_a_label_fits_its_box(name, width, lines):
    printed = label(name, width, lines).split("\n")
    assert len(printed) <= lines
    assert max(map(len, printed)) <= width


def test_long_names_that_differ_at_the_end_have_different_labels():
    assert label("x" * 200 + "1") != label("x" * 200 + "2")
