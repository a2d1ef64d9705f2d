import subprocess

import numpy as np
import pandas as pd
import pytest
from oracle import RSCRIPT, needs_r
from r_saved import LINEAR_TOLERANCE, SAVED, assert_same_numbers, saved

from rparity.errors import InputError, NotPortedError
from rparity.tables.read import read_table
from rparity.workflows.predicting.choosing import chosen_model
from rparity.workflows.predicting.scoring import predict_table

WORKSPACE = SAVED / "r-4.2" / "models.RData"


@pytest.fixture
def predicted(tmp_path):
    def predict(name, table, s=None, **spelling):
        table.to_csv(tmp_path / "new.csv", index=False, **spelling)
        done = predict_table(saved().models[name], read_table(tmp_path / "new.csv"), tmp_path / "out.csv", s)
        return read_table(tmp_path / "out.csv").frame[list(done.added_columns)]

    return predict


@pytest.mark.parametrize(
    ("name", "type", "data", "columns"),
    [
        ("glm", "response", "holes", ["prediction"]),
        ("lm", "response", "holes", ["prediction"]),
        ("offsets", "response", "holes", ["prediction"]),
        ("few_contrasts", "response", "new", ["prediction"]),
        ("dates", "response", "new", ["prediction"]),
        ("na_level", "response", "new", ["prediction"]),
        ("tree", "prob", "holes", ["prob_no", "prob_yes"]),
        ("tree_numbers", "vector", "holes", ["prediction"]),
        ("forest_xy", "prob", "new", ["prob_east", "prob_north", "prob_west"]),
        ("forest_corrected", "response", "new", ["prediction"]),
        ("train_glm", "prob", "new", ["prob_no", "prob_yes"]),
        ("train_xy_rpart", "prob", "narrow", ["prob_no", "prob_yes"]),
        ("train_forest_numbers", "raw", "new", ["prediction"]),
        ("net_cv", "response", "new_x", ["prediction"]),
    ],
)
def test_a_csv_file_gets_rs_predictions(name, type, data, columns, predicted):
    scores = predicted(name, saved().tables[data])
    assert list(scores) == columns
    assert_same_numbers(scores, saved().expected(name, type, data), LINEAR_TOLERANCE)


def test_the_file_may_be_spelt_in_other_ways(predicted):
    table = saved().tables["new"].iloc[:, ::-1].astype({"l": int}).rename(columns=str.upper)
    assert_same_numbers(
        predicted("glm", table, sep=";", decimal=","), saved().expected("glm", "response"), LINEAR_TOLERANCE
    )


@pytest.mark.parametrize("name", ["train_glm", "forest_xy", "train_forest"])
def test_rows_with_a_gap_keep_their_place(name, predicted):
    table = saved().tables["new"].copy()
    table.loc[[0, 7], "x"] = np.nan
    scores, whole = predicted(name, table), predicted(name, saved().tables["new"])
    whole.loc[[0, 7]] = np.nan
    pd.testing.assert_frame_equal(scores, whole)


def test_an_earlier_prediction_is_kept(predicted):
    assert list(predicted("glm", saved().tables["new"].assign(Prediction=1))) == ["new_prediction"]


def test_a_glmnet_takes_its_penalty(predicted):
    table = saved().tables["new_x"]
    assert_same_numbers(
        predicted("net_classes", table, "0.03"), saved().expected("net_classes", "response", "new_x"), LINEAR_TOLERANCE
    )
    with pytest.raises(InputError, match="Choose one with --s"):
        predicted("net", table)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("glm", {"g": "Own"}, "line 2: 'Own' in column 'g' is a new level.*Did you mean 'own'"),
        ("glm", {"x": "n/a"}, "line 2: 'n/a' in column 'x' is not a number"),
        ("glm", {"l": 2}, "not TRUE or FALSE"),
        ("glm", {"x": np.nan}, "none of its rows. Column 'x'"),
        ("forest", {}, "column 'o'.*as an .rds file"),
        ("forest", {"o": 10}, "column 'o'.*as an .rds file"),
    ],
)
def test_a_column_that_cannot_be_read_as_fitted_is_refused(name, change, message, predicted, tmp_path):
    with pytest.raises(InputError, match=message):
        predicted(name, saved().tables["new"].assign(**change))
    assert not (tmp_path / "out.csv").exists()


@needs_r
def test_an_rds_table_brings_the_order_of_its_levels(tmp_path):
    saved().tables["new"].to_csv(tmp_path / "new.csv", index=False)
    code = "d <- read.csv('new.csv'); d$o <- ordered(d$o, c('low', 'mid', 'high')); saveRDS(d, 'new.rds')"
    subprocess.run([RSCRIPT, "-e", code], cwd=tmp_path, check=True)
    predict_table(saved().models["forest"], read_table(tmp_path / "new.rds"), tmp_path / "out.csv")
    scores = read_table(tmp_path / "out.csv").frame[["prob_no", "prob_yes"]]
    assert_same_numbers(scores, saved().expected("forest", "prob"), LINEAR_TOLERANCE)


def test_a_workspace_with_several_models_asks_which():
    with pytest.raises(InputError, match=r"glm \(glm\), .* loess \(loess\).*Which one\? Name it with --model"):
        chosen_model(WORKSPACE, None)
    with pytest.raises(NotPortedError, match=r"models\.RData: .*squash"):
        chosen_model(WORKSPACE, "own_function")
    with pytest.raises(InputError, match="no model that predicts, but an object of class 'roc'"):
        chosen_model(WORKSPACE.with_name("roc.rds"), None)


def test_the_command_scores_a_table_that_validate_then_takes(rparity, tmp_path):
    saved().tables["new"].to_csv(tmp_path / "new.csv", index=False)
    done = rparity("predict", WORKSPACE, "new.csv", "--model", "glm", "--out", "scored.csv")
    assert (done.returncode, done.stdout) == (0, "Wrote scored.csv, with the column prediction.\n")
    assert rparity("validate", "scored.csv", "--target", "bad", "--score", "prediction", "--no-report").returncode == 0
    refused = rparity("predict", WORKSPACE, "new.csv", "--model", "glm", "--out", "new.csv")
    assert (refused.returncode, "Traceback" in refused.stderr) == (2, False)
