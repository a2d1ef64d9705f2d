"""A study's difference gets a cause only where the split at fault shows its symptom."""

import pytest
from oracle import needs_r
from studies import alter, run, write_study

from rparity.study.spec import load_study
from rparity.workflows.record import record_study

# In each group every row has the same outcome, or the outcomes alternate.
TABLE = "survived,group,x\n" + "".join(
    f"{(row // 12) % 2 if row % 12 < 3 else row % 2},g{row % 12},{row % 7 + row / 1000}\n" for row in range(600)
)


def nudge_the_first_cell(frame):
    frame["items"][0]["content"]["column"]["cells"][0] += 0.25


@needs_r
@pytest.mark.parametrize(
    ("formula", "value", "cause"),
    [
        ("group", "M.gini", "near-ties"),
        ("group", "M.coefficients", "separation"),
        ("x", "M.gini", None),
        ("x", "M.coefficients", None),
    ],
)
def test_a_difference_left_to_rounding_is_told_apart_from_any_other(tmp_path, formula, value, cause):
    study = write_study(tmp_path, "", f'kind = "glm"\nformula = "survived ~ {formula}"', table=TABLE)
    record_study(load_study(study), tmp_path / "reference")
    alter(tmp_path / "reference", value, nudge_the_first_cell)
    first = run(study, tmp_path, reference=tmp_path / "reference").first_divergence
    assert (first.name, first.cause) == (value, cause)
