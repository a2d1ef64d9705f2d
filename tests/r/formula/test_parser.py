import pytest
from hypothesis import given
from hypothesis import strategies as st

from rparity.errors import InputError
from rparity.r.formula.formula import parse_formula
from rparity.r.formula.functions import FUNCTIONS
from rparity.r.formula.learned import LEARNERS
from rparity.r.formula.parser import MAX_CHARACTERS, MAX_NESTING
from rparity.r.formula.signatures import SIGNATURES

ANY_NAME = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), min_size=1)


def refusal(formula):
    """The message, and the formula from the caret on."""
    with pytest.raises(InputError) as caught:
        parse_formula(formula)
    *message, shown, caret = str(caught.value).split("\n")
    return "".join(message), shown[caret.index("^") :]


@pytest.mark.parametrize(
    ("formula", "message", "from_caret"),
    [
        ("y ~ x + system('ls')", "cannot call 'system'", "system('ls')"),
        ("y ~ I(eval(x))", "cannot call 'eval'", "eval(x))"),
        ("y ~ `system`('ls')", "cannot call 'system'", "`system`('ls')"),
        ("y ~ 'system'('ls')", "needs an operator", "('ls')"),
        ("y ~ (log)(x)", "needs an operator", "(x)"),
        ("y ~ __import__('os')", "'_' cannot be used", "__import__('os')"),
        ("y ~ np.log(x)", "Did you mean 'log'?", "np.log(x)"),
        ("y ~ base::log(x)", "'::' cannot be used", "::log(x)"),
        ("y ~ d$x", "name the column alone", "$x"),
        ("y ~ I(x<-1)", "'<-' cannot be used", "<-1)"),
        ("y ~ x; q()", "';' cannot be used", "; q()"),
        ("y ~ x %o% x", "'%' cannot be used", "%o% x"),
        ("y ~ {x}", "'{' cannot be used", "{x}"),
        ("y ~ net pay", "`backticks`", "pay"),
        ("y ~ x + in", "R reserves 'in'", "in"),
        ("y ~ `x", "never closed", "`x"),
        ("y ~ `a\\qb`", "Unknown escape", "\\qb`"),
        ("y ~ ``", "cannot be empty", "``"),
        ("y ~ x ~ z", "needs an operator", "~ z"),
        ("y = x", "needs a '~'", "= x"),
        ("y ~ x + * z", "needs a name", "* z"),
        ("y ~ log(x", "ends where it needs", ""),
        ("", "ends where it needs", ""),
        ("y ~ log()", "needs x", "log()"),
        ("y ~ poly(x, deg = 2)", "takes x, degree, raw", "poly(x, deg = 2)"),
        ("y ~ log(x, base = 2, base = 3)", "twice", "log(x, base = 2, base = 3)"),
        ("y ~ " + "a + " * 500 + "$ + b", "'$' cannot be used", "$ + b"),
    ],
)
def test_a_refusal_points_at_its_token(formula, message, from_caret):
    said, shown = refusal(formula)
    assert message in said
    assert shown == from_caret


@pytest.mark.parametrize("opening", ["(", "I(", "-", "!", "x^"])
def test_deep_nesting_is_refused(opening):
    assert f"more than {MAX_NESTING} levels" in refusal("y ~ " + opening * 5_000 + "x")[0]


def test_a_formula_past_the_length_limit_is_refused():
    with pytest.raises(InputError, match="limit is 100,000"):
        parse_formula("y ~ " + "x" * MAX_CHARACTERS)


def test_a_long_sum_is_not_deep():
    names = [f"x{number}" for number in range(3_000)]
    assert parse_formula("y ~ " + " + ".join(names)).names == ("y", *names)


def test_every_allowed_function_is_implemented_and_no_other():
    assert set(SIGNATURES) == {*FUNCTIONS, *LEARNERS}


def test_r_code_is_one_line_with_numbers_as_typed():
    formula = parse_formula("y~`a b`*I(x**.12345678901234567)+\n  poly(z,2,raw=T)+I(s=='\"\n')")
    assert formula.r_code() == 'y ~ `a b` * I(x^.12345678901234567) + poly(z, 2, raw = T) + I(s == "\\"\\n")'
    assert formula.names == ("y", "a b", "x", "z", "s")


def test_rename_leaves_functions_keywords_and_text_alone():
    formula = parse_formula("log ~ log(log, base = base) + I(s == 'log')")
    renamed = formula.rename({"log": "доход", "base": "TRUE"})
    assert renamed.r_code() == 'доход ~ log(доход, base = `TRUE`) + I(s == "log")'


@given(ANY_NAME.filter(lambda name: name not in (".", "T", "F", "pi")))
def test_any_name_stays_one_name(name):
    assert parse_formula("~ x").rename({"x": name}).names == (name,)


@given(st.lists(st.sampled_from([*"xy.1+-*:^()~,=!`'\\ ", "log(", "%in%", "TRUE"])).map("".join))
def test_any_text_is_refused_or_reads_back_the_same(text):
    try:
        formula = parse_formula(f"y ~ {text}")
    except InputError:
        return
    assert parse_formula(formula.r_code()).right == formula.right
