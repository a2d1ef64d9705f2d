"""`rparity robustness` on generated studies whose answers are known."""

import json

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from scipy.special import expit

from rparity.errors import InputError
from rparity.study.spec import load_study
from rparity.workflows.robustness.run import robustness_results

UNIT = '[[model]]\nname = "Unit"\nkind = "unit_weights"\nsigns = { a = 1, b = 1, c = -1 }\n'
GLM = '[[model]]\nname = "Glm"\nkind = "glm"\nformula = "y ~ a + b + c"\n'
FOREST = '[[model]]\nname = "Forest"\nkind = "random_forest"\nformula = "y ~ ."\nntree = 20\nsampsize = [60, 60]\n'
SPLITS = 6


def write_study(folder, models, weights=(1, 1, -1), **columns):
    generator = np.random.default_rng(1)
    rows = pd.DataFrame(generator.normal(size=(400, 3)), columns=["a", "b", "c"])
    rows["y"] = 1 * (generator.random(400) < expit(rows.to_numpy() @ weights))
    rows.assign(**columns).to_csv(folder / "rows.csv", index=False)
    study = folder / "study.toml"
    study.write_text(f'seed = 1\niterations = 1\n[data]\nfile = "rows.csv"\ntarget = "y"\n{models}')
    return study


def run(folder, models, jobs=1, **options):
    return robustness_results(load_study(write_study(folder, models, **options)), SPLITS, jobs)


def outcomes(results):
    return {claim.id: claim.outcome for claim in results.robustness.claims}


@pytest.fixture(scope="module")
def equal(tmp_path_factory):
    """The true weights are equal, so unit weights are the right model."""
    return run(tmp_path_factory.mktemp("equal"), UNIT + GLM + FOREST)


def test_the_claims_hold_where_the_true_weights_are_equal(equal):
    assert {outcomes(equal)[claim] for claim in ("near-best", "wrong-labels", "overfitting")} == {"supported"}
    assert equal.findings == []


def test_the_main_claim_fails_where_one_predictor_is_all(tmp_path):
    results = run(tmp_path, UNIT + GLM, weights=(3, 0, 0))
    assert outcomes(results)["near-best"] == "contradicted"
    assert results.robustness.crossovers[0].rows <= 15


def test_the_theorems_bound_is_contradicted(equal):
    assert outcomes(equal)["equal-weights-bound"] == "contradicted"
    assert outcomes(equal)["equal-weights-correlated"] == "partly supported"


def test_wrong_labels_harm_only_the_fitted_models(equal):
    unit, *fitted = equal.robustness.wrong_labels
    assert len({point.holdout for point in unit.points}) == 1
    assert all(curve.points[-1].holdout < curve.points[0].holdout - 0.02 for curve in fitted)


def test_the_curves_meet_at_the_clean_fit(equal):
    found = equal.robustness
    for learning, outliers, row in zip(found.learning, found.outliers, found.overfitting, strict=True):
        assert (learning.points[-1].x, outliers.points[0].x) == (280, 0)
        assert learning.points[-1].holdout == outliers.points[0].holdout == row.holdout


def test_a_forest_learns_from_fewer_rows_than_its_sampsize_and_overfits(equal):
    first, *_, last = equal.robustness.learning[2].points
    assert first.x <= 20
    assert first.holdout < last.holdout < last.development - 0.1


def test_the_command_gives_the_same_numbers_on_two_workers(equal, rparity, tmp_path):
    study = write_study(tmp_path, UNIT + GLM + FOREST)
    done = rparity("robustness", study, "--splits", SPLITS, "--jobs", 2, "--out", "out")
    assert done.returncode == 0, done.stderr
    assert "Contradicted: Setting all k weights" in done.stdout
    stored = json.loads((tmp_path / "out/results.json").read_text())
    assert stored["robustness"] == equal.robustness.model_dump(mode="json")
    text = " ".join(page.extract_text() for page in PdfReader(tmp_path / "out/report.pdf").pages)
    assert "k/96" in text
    assert "Titanic" not in text


@pytest.mark.parametrize(
    ("models", "weights", "finding"),
    [
        (GLM, (1, 1, -1), "signs-from-data"),
        (UNIT, (1, 1, -1), "rival-added"),
        (UNIT + GLM, (-1, -1, 1), "signs-reversed"),
    ],
)
def test_any_study_gets_a_baseline_and_a_rival(tmp_path, models, weights, finding):
    results = run(tmp_path, models, weights=weights)
    assert [found.id for found in results.findings] == [finding]
    assert [curve.kind for curve in results.robustness.learning] == ["unit_weights", "glm"]
    assert outcomes(results)["near-best"] == "supported"


@pytest.mark.parametrize(
    "origin",
    [
        "# These are the signs of the\n# strongest correlations in the whole file, holdouts included\n",
        'signs_from = "outcomes"\n',
    ],
)
def test_signs_from_the_outcomes_are_not_credited_with_needing_none(tmp_path, origin):
    study = write_study(tmp_path, UNIT + origin + GLM)
    results = robustness_results(load_study(study), SPLITS, 1, study_file=study)
    assert [finding.id for finding in results.findings] == ["signs-from-data"]
    assert outcomes(results)["wrong-labels"] == "not tested"
    assert "supported" not in (outcomes(results)["few-rows"], outcomes(results)["overfitting"])
    fewest, *_, most = results.robustness.learning[0].points
    assert fewest.holdout < most.holdout - 0.05


@pytest.mark.parametrize("split", ['method = "folds"\nfolds = 4', 'method = "column"\ncolumn = "d"\ndevelopment = "x"'])
def test_any_way_to_split_and_a_tree_can_be_tried(tmp_path, split):
    tree = '[[model]]\nname = "Tree"\nkind = "tree"\nformula = "y ~ a + b + c"\n'
    found = run(tmp_path, f"[split]\n{split}\n{UNIT}{tree}", d=["x", "x", "x", "y"] * 100).robustness
    assert [(curve.kind, curve.points[-1].x) for curve in found.learning] == [("unit_weights", 300), ("tree", 300)]


def test_a_study_with_nothing_to_weight_is_refused(tmp_path):
    with pytest.raises(InputError, match='kind = "unit_weights"'):
        run(tmp_path, GLM.replace("a + b + c", "d"), d=["x", "y"] * 200)


def test_a_model_that_can_seldom_be_scored_is_refused_with_the_cause(tmp_path):
    levels = [f"level {row}" if row < 30 else "common" for row in range(400)]
    with pytest.raises(InputError, match=r"'Glm' cannot be scored in most splits.*level"):
        run(tmp_path, UNIT + GLM.replace("a + b + c", "a + d"), d=levels)
