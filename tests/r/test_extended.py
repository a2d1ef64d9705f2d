"""The emulated long double, beside this machine's own where that has 80 bits."""

import math
import operator
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from oracle import stored_cases
from r_calls import replay_all, same_numbers

import rparity
from rparity import r
from rparity.r import x87
from rparity.r.extended import Extended, extended
from rparity.r.extended_vectors import Pairs, add_up, bounds_of_sum, multiply, subtract
from rparity.r.long_arithmetic import Deviations, corrected_mean, long_divmod, long_sum
from rparity.r.reading.numbers import parse_numbers

Long = np.longdouble
needs_x87 = pytest.mark.skipif(not x87.IS_PRESENT, reason="needs an 80-bit long double")

# Few set bits, or long runs of them, make the ties and the carries.
mantissas = st.one_of(
    st.integers(-(2**64) + 1, 2**64 - 1),
    st.builds(
        lambda a, b, sign: sign * (2**a - 2**b), st.integers(0, 64), st.integers(0, 63), st.sampled_from([1, -1])
    ),
)
numbers = st.builds(Extended, mantissas, st.integers(-70, 70) | st.integers(-1200, 1000))

VECTORS = {
    "normal": lambda draws, n: draws.normal(size=n),
    "positive": lambda draws, n: draws.random(n),
    "negative": lambda draws, n: -draws.exponential(size=n),
    "money": lambda draws, n: draws.lognormal(8, 2, n).round(2),
    "far from zero": lambda draws, n: 1e9 + draws.random(n),
    "whole": lambda draws, n: draws.integers(-5, 50, n).astype(float),
    "few values": lambda draws, n: draws.choice([0, 0.1, 0.2, 0.3, 7], n),
    "mixed sizes": lambda draws, n: draws.normal(size=n) * 10.0 ** draws.integers(-18, 18, n),
    "powers of two": lambda draws, n: draws.choice([1, -1], n) * 2.0 ** draws.integers(-70, 3, n),
    "ties": lambda draws, n: np.append(2.0**63 + 2**40, draws.integers(-9, 9, n) / 2),
    "cancelling": lambda draws, n: np.repeat(draws.random(n), 2) * np.tile([1, -1], n),
    "extreme": lambda draws, n: draws.normal(size=n // 8) * 10.0 ** draws.choice([-320, -160, 0, 160, 307]),
}


@pytest.fixture(params=["exact", "short cut"])
def either_way(request, monkeypatch):
    if request.param == "exact":
        monkeypatch.setattr(x87, "IS_PRESENT", False)


def long(value):
    half = abs(value.mantissa) >> 32
    size = Long(half) * 2**32 + Long(abs(value.mantissa) - (half << 32))
    return np.ldexp(size if value.mantissa >= 0 else -size, value.exponent)


def in_order(values):
    return np.add.accumulate(values, dtype=Long)[-1]


@needs_x87
@settings(max_examples=600)
@given(numbers, numbers)
@example(Extended(2**64 - 1), Extended(1, -1))
def test_each_operation_is_the_hardwares(left, right):
    for operation in (operator.add, operator.sub, operator.mul, *[operator.truediv] * bool(right.mantissa)):
        assert long(operation(left, right)) == operation(long(left), long(right))
    size = left if left.mantissa >= 0 else -left
    assert long(size.sqrt()) == np.sqrt(long(size))
    assert long(extended(math.floor(left))) == np.floor(long(left))
    with np.errstate(all="ignore"):
        assert float(left) == float(long(left))


@needs_x87
@pytest.mark.parametrize("kind", VECTORS)
def test_sums_means_and_sums_of_products_are_the_hardwares(kind, either_way):
    draws = np.random.default_rng(1)
    for count in (8, 13, 200, 1_000, 3_000, 30_000):
        x, y = VECTORS[kind](draws, count), VECTORS[kind](draws, count)
        with np.errstate(all="ignore"):
            rough = in_order(x) / x.size
            assert long_sum(x) == float(in_order(x))
            assert corrected_mean(x) == float(rough + in_order(x - rough) / x.size)
        products = (x - Long(corrected_mean(x))) * (y - Long(corrected_mean(y)))
        assert long(Deviations(x).sum_of_products(Deviations(y))) == in_order(products)


@needs_x87
@pytest.mark.parametrize("kind", [kind for kind in VECTORS if kind != "extreme"])
def test_every_element_and_all_64_bits_of_a_sum_are_the_hardwares(kind):
    draws = np.random.default_rng(2)
    x, y, z = (VECTORS[kind](draws, 20_000) for _ in range(3))
    products = multiply(Pairs.of(x), Pairs.of(y))
    differences = subtract(z, products)
    expected = [Long(x) * y, z - Long(x) * y, (z - Long(x) * y) * (Long(x) * y), Long(x) * y - (x * y)]
    ours = [products, differences, multiply(differences, products), subtract(-(x * y), Pairs(*np.negative(products)))]
    for pairs, values in zip(ours, expected, strict=True):
        assert (Long(pairs.high) + pairs.low == values).all()
        assert long(add_up(pairs)) == in_order(values)
        lowest, highest = bounds_of_sum(pairs)
        assert lowest <= in_order(values) <= highest


@needs_x87
@pytest.mark.parametrize("kind", VECTORS)
def test_quotients_and_remainders_are_the_hardwares(kind):
    draws = np.random.default_rng(3)
    left = np.append(VECTORS[kind](draws, 1_000), [np.inf, np.nan, 0])
    for right in (0.1, -3.0, 0.0, np.inf, draws.permutation(left)):
        with np.errstate(all="ignore"):
            whole = np.floor(left / right)
            rest = left - Long(whole) * right
            more = np.floor(rest / right)
            expected = np.where(np.isfinite(whole), whole + more, whole), rest - more * right
            np.testing.assert_array_equal(long_divmod(left, right), np.array(expected, float))


@needs_x87
@pytest.mark.parametrize("decimals", [0, 2, 5, 6, 15, 27])
def test_decimals_are_divided_as_by_the_hardware(decimals):
    digits = np.random.default_rng(decimals).integers(0, 2**63, 10_000)
    parsed = parse_numbers(f"{number}e-{decimals}" for number in digits)
    np.testing.assert_array_equal(parsed, (Long(digits) / long(Extended(10**decimals))).astype(float))


def test_infinities_and_a_sum_that_passes_the_largest_double(either_way):
    assert r.sum([1e308, 1e308, -1e308]) == 1e308
    assert r.mean([1.5e308, 1.5e308]) == 1.5e308
    assert r.sum([1e308, 1e308, -np.inf]) == -np.inf
    assert np.isnan([r.sum([np.inf, -np.inf]), r.mean([]), r.var([1, np.inf]), r.sum([np.inf, np.nan])]).all()
    assert r.sum([]) == 0


@pytest.mark.parametrize(
    ("script", "call"), [*(("statistics", call) for call in ("sum", "mean", "var")), ("matrices", "cor")]
)
def test_rs_stored_results_need_no_hardware(monkeypatch, script, call):
    monkeypatch.setattr(x87, "IS_PRESENT", False)
    cases = [case for case in stored_cases(f"base/{script}.json.gz") if "kendall" not in dict(case["options"]).values()]

    def check(ours, theirs):
        same_numbers(np.ravel(ours, order="F"), theirs if call == "cor" else theirs["values"])

    replay_all(cases, call, getattr(r, call), check)


def test_only_the_short_cut_uses_the_hosts_long_double():
    sources = Path(rparity.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if "np.longdouble" in path.read_text(encoding="utf-8")] == ["x87.py"]
