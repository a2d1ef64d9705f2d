"""Studies against real R: from stored references, and recorded afresh."""

import subprocess

import pandas as pd
import pytest
from oracle import LIVE_SEED, needs_r
from studies import EVERY_KEY, INDEPENDENT, KEPT, TITANIC_DATA, run, write_study

from rparity.errors import InputError
from rparity.study.bundled import TITANIC_STUDY
from rparity.study.r_script.spelling import literal, readable
from rparity.study.spec import load_study
from rparity.study.tolerances import FITTED, SEPARATED
from rparity.workflows.record import record_study


def recorded_and_run(study, folder, **overrides):
    record_study(load_study(study, **overrides), folder / "reference")
    return run(study, folder / "out", overrides=overrides, reference=folder / "reference")


def assert_whole_parity(results):
    assert (results.first_divergence, results.verdict, results.parity.not_covered) == (None, "pass", [])


@pytest.mark.parametrize("study", [EVERY_KEY, INDEPENDENT], ids=lambda study: study.stem)
def test_a_stored_reference_is_matched(tmp_path, study):
    assert_whole_parity(run(study, tmp_path, reference=study.with_suffix("")))


def test_the_report_spells_out_what_the_script_escapes():
    assert readable(literal("Лес \\u{041b}\n")) == r'"Лес \\u{041b}\n"'


def test_a_changed_option_is_named(tmp_path):
    study = tmp_path / "study.toml"
    study.write_text(INDEPENDENT.read_text().replace("ntree = 50", "ntree = 51"))
    with pytest.raises(InputError, match=r"model\[2\].ntree is 51 here and 50 in the reference"):
        run(study, tmp_path, overrides={"data": TITANIC_DATA}, reference=INDEPENDENT.with_suffix(""))


@needs_r
@pytest.mark.parametrize("study", [TITANIC_STUDY, EVERY_KEY, INDEPENDENT], ids=lambda study: study.stem)
def test_another_seed_matches_live(tmp_path, study):
    assert_whole_parity(recorded_and_run(study, tmp_path, seed=LIVE_SEED, iterations=5, r_version="4"))


@needs_r
def test_the_rounding_sampler_needs_no_old_r_without_a_forest(tmp_path):
    study = write_study(tmp_path, f'{KEPT}\n[split]\nmethod = "sample"')
    assert_whole_parity(recorded_and_run(study, tmp_path, r_version="3.3"))


@needs_r
def test_the_old_forest_is_not_recorded_with_the_new_package(tmp_path):
    with pytest.raises(InputError, match=r"r_version 3\.3 needs randomForest == 4\.6\.12"):
        record_study(load_study(TITANIC_STUDY), tmp_path / "reference")


@needs_r
@pytest.mark.parametrize("collation", ["ICU", "C"])
def test_the_level_order_is_pinned_whatever_the_locale(tmp_path, monkeypatch, collation):
    monkeypatch.setenv("LC_ALL", "C" if collation == "ICU" else "C.UTF-8")
    table = pd.read_csv(TITANIC_DATA)[["survived", "pclass", "fare"]].dropna()
    table["pclass"] = table["pclass"].map({1: "b", 2: "Ä", 3: "C"})
    models = """kind = "glm"\nformula = "survived ~ ."
[[model]]\nname = "F"\nkind = "random_forest"\nformula = "survived ~ ."\nntree = 10"""
    study = write_study(tmp_path, f'collation = "{collation}"', models, table=table.to_csv(index=False))
    assert_whole_parity(recorded_and_run(study, tmp_path))


@needs_r
def test_names_stay_text_and_the_script_runs_by_hand(tmp_path):
    awkward = '"); file.create("made"); ("'
    table = pd.read_csv(TITANIC_DATA)[["survived", "pclass", "sibsp", "sex"]]
    table.columns = ["survived", awkward, "Число `детей` \\", "if"]
    models = f"""kind = "unit_weights"\nsigns = {{ '{awkward}' = -1 }}
[[model]]\nname = '{awkward} #'\nkind = "glm"\nformula = "survived ~ ."
[[model]]\nname = "=Лес"\nkind = "random_forest"\nformula = "survived ~ ."\nntree = 10"""
    top = "title = \"one\\nfile.create('made')\"\nseed = 1\niterations = 3"
    study = write_study(tmp_path, "", models, top, table.to_csv(index=False))

    assert_whole_parity(recorded_and_run(study, tmp_path))
    subprocess.run(["Rscript", "reference/script.R"], cwd=tmp_path, check=True, capture_output=True)
    assert not (tmp_path / "made").exists()
    assert pd.read_csv(tmp_path / "out" / "gini.csv").columns[-1] == "'=Лес"


@needs_r
def test_a_later_split_that_r_cannot_score_is_told_with_its_number(tmp_path):
    study = write_study(tmp_path, f'{KEPT}\nfactors = ["parch"]', 'kind = "glm"\nformula = "survived ~ parch"')
    with pytest.raises(InputError, match=r"Split \d+, model 'M'"):
        record_study(load_study(study, seed=3, iterations=60), tmp_path / "reference")


@needs_r
def test_only_a_term_that_separation_leaves_unbounded_gets_the_wider_tolerance(tmp_path):
    # Nobody with more than four siblings aboard survived.
    study = write_study(tmp_path, model='kind = "glm"\nformula = "survived ~ sex + pclass + I(sibsp > 4)"')
    results = recorded_and_run(study, tmp_path)
    assert_whole_parity(results)
    (coefficients,) = (value for value in results.parity.values if value.name == "M.coefficients")
    assert coefficients.tolerance == FITTED.tolerance
    assert coefficients.column_tolerances == {"I(sibsp > 4)TRUE": SEPARATED.tolerance}
    assert SEPARATED.subject in [criterion.name for criterion in results.criteria]
