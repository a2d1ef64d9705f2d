import pytest

from rparity.errors import InputError
from rparity.tables.names import resolve_column

COLUMNS = ["Age", "loan amount", "2024", "ДОЛГ", "rate", "RATE", "cafe\u0301"]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("age", "Age"),
        ("RATE", "RATE"),
        ("loan.amount", "loan amount"),
        ("Loan_Amount", "loan amount"),
        ("X2024", "2024"),
        ("долг", "ДОЛГ"),
        ("café", "cafe\u0301"),
    ],
)
def test_other_spellings_are_found(typed, found):
    assert resolve_column(typed, COLUMNS) == found


@pytest.mark.parametrize(
    ("typed", "message"),
    [("Rate", "could be 'rate' or 'RATE'"), ("agee", "Did you mean 'Age'"), ("zzz", "The columns: 'Age', ")],
)
def test_doubt_is_not_settled_by_a_guess(typed, message):
    with pytest.raises(InputError, match=message):
        resolve_column(typed, COLUMNS)
