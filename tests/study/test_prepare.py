import pytest
from studies import KEPT, prepared, write_study

from rparity.errors import InputError
from rparity.study.bundled import TITANIC_STUDY

SIGNS = 'kind = "unit_weights"\nsigns = '
ON_X = 'kind = "glm"\nformula = "survived ~ ."'


def test_the_indicator_comes_last_and_its_source_goes():
    frame = prepared(TITANIC_STUDY).frame
    assert list(frame) == ["pclass", "survived", "age", "sibsp", "parch", "fare", "female"]
    assert not frame.isna().any(axis=None)


def test_names_match_in_any_letter_case(tmp_path):
    path = write_study(
        tmp_path, "", 'kind = "glm"\nformula = "survived ~ log(net.pay)"', table="SURVIVED,Net Pay\n0,1\n1,2\n"
    )
    assert prepared(path).spec.models[0].formula == "SURVIVED ~ log(`Net Pay`)"


@pytest.mark.parametrize("equals", ["1", '"1"', "true", "1.0"])
def test_an_indicator_finds_a_number_however_it_is_typed(tmp_path, equals):
    data = f'[data.indicators]\nx = {{ column = "x", equals = {equals} }}'
    path = write_study(tmp_path, data, ON_X, table="survived,x\n0,1\n1,2\n1,\n")
    assert prepared(path).frame["x"].tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"target": "survivd"}, "data.target: There is no column 'survivd'. Did you mean 'survived'?"),
        ({"data": 'drop = ["survived"]'}, "data.drop would remove 'survived', which is data.target"),
        ({"data": 'drop = ["sex"]'}, "model[1].formula: 'sex' is gone by then: data.drop removes it"),
        ({"data": 'impute_mean = ["sex"]'}, "titanic.csv, line 2"),
        ({"data": 'factors = ["age"]\nimpute_mean = ["age"]'}, "'age' is made a factor, so it has no mean"),
        ({"model": 'kind = "glm"\nformula = "pclass ~ sex"'}, "must have data.target, 'survived'"),
        ({"model": 'kind = "glm"\nformula = "survived ~ system(1)"'}, "model[1].formula"),
        ({"model": SIGNS + "{ age = 1 }"}, "titanic.csv, line 17: 'age' is missing in this row and in 262 more"),
        ({"model": SIGNS + "{ sex = 1 }"}, "titanic.csv, line 2"),
        ({"model": SIGNS + "{ pclass = 1, PCLASS = -1 }"}, "names one column twice"),
        ({"data": "", "model": ON_X}, "'name' has 1,307 levels, and the limit for a predictor is 500"),
        ({"data": "omit_missing = true"}, "data.omit_missing leaves"),
        (
            {"data": f'{KEPT}\n[data.indicators]\nf = {{ column = "sex", equals = "Female" }}', "model": ON_X},
            "data.indicators.f.equals: no row of 'sex' is 'Female'. It holds 'female', 'male'. Did you mean",
        ),
        (
            {"data": f'{KEPT}\n[data.indicators]\nage = {{ column = "sex", equals = "male" }}'},
            "'age' cannot name an indicator",
        ),
    ],
)
def test_a_study_that_does_not_fit_its_data_says_what_to_change(tmp_path, parts, message):
    with pytest.raises(InputError) as refusal:
        prepared(write_study(tmp_path, **parts))
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("table", "data", "line"),
    [
        ("survived,x\n0,1\n1,2\n0,3\n1,4\n2,5\n", "", 6),
        ("survived,x\n0,1\n1,2\n,3\n", "", 4),
        ("survived,x\n0,1\n1,2\n0,?\n1,4\n0,5\n", "", 4),
        ("survived,x\n0,f\n1,m\n0,F\n", '[data.indicators]\nf = { column = "x", equals = "f" }', 4),
    ],
    ids=["third target value", "missing target", "marker among numbers", "two spellings"],
)
def test_a_doubtful_cell_is_refused_with_its_line(tmp_path, table, data, line):
    with pytest.raises(InputError, match=f"table.csv, line {line}:"):
        prepared(write_study(tmp_path, data, ON_X, table=table))
