import pickle
import subprocess

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from oracle import RSCRIPT, needs_r
from pandas.testing import assert_frame_equal

from rparity import r
from rparity.errors import InputError, NotPortedError, RWarning

FOLDS = r.train_control("cv", 3)


@pytest.fixture
def cars():
    draws = r.Generator(11)
    weight, power, fuel = draws.rnorm(60), draws.rnorm(60), draws.sample(["gas", "diesel"], 60, replace=True)
    thirst = weight + draws.rnorm(60)
    return pd.DataFrame({"weight": weight, "power": power, "fuel": fuel, "cheap": np.where(thirst < 0, "yes", "no")})


def test_neither_the_cores_nor_an_own_generator_change_a_result(cars):
    r.set_seed(4)
    alone = r.train("cheap ~ .", cars, ntree=9, tr_control=FOLDS, n_jobs=1)
    session, own = r.get_random_seed(), r.Generator(4)
    r.set_seed(99)
    beside = r.train("cheap ~ .", cars, ntree=9, tr_control=FOLDS, n_jobs=3, generator=own)
    assert_frame_equal(beside.results, alone.results)
    assert_array_equal(own.random_seed, session)
    assert_array_equal(r.get_random_seed(), r.Generator(99).random_seed)


@needs_r
def test_an_index_given_as_a_function_is_drawn_when_r_draws_one_written_in_the_call(cars, tmp_path):
    cars.to_csv(tmp_path / "cars.csv", index=False)
    (tmp_path / "lazy.R").write_text(
        """suppressMessages(library(caret)); cars <- read.csv("cars.csv"); set.seed(2)
        fit <- train(cheap ~ ., cars, method = "glm",
                     trControl = trainControl(index = createFolds(cars$cheap, 3, returnTrain = TRUE)))
        cat(fit$control$index$Fold1)"""
    )
    theirs = subprocess.check_output([RSCRIPT, "lazy.R"], cwd=tmp_path, text=True)
    r.set_seed(2)
    control = r.train_control(index=lambda: r.create_folds(cars["cheap"], 3, return_train=True))
    assert r.train("cheap ~ .", cars, "glm", tr_control=control).index["Fold1"].tolist() == [*map(int, theirs.split())]


def test_a_summary_of_ones_own_chooses_the_model(cars):
    def share_of_yes(data, lev, model):
        return {"Yes": (data["pred"] == lev[1]).mean()}

    control = r.train_control("cv", 3, summary_function=share_of_yes, save_predictions="final")
    fit = r.train("cheap ~ .", cars, "rpart", tr_control=control, metric="Yes", maximize=False)
    assert fit.results["Yes"][fit.best_tune.index[0]] == fit.results["Yes"].min()
    assert sorted(fit.pred["rowIndex"]) == list(range(1, 61))


def test_a_failed_resample_is_named_and_scores_nothing(cars):
    cars.loc[0, "fuel"] = "steam"
    with pytest.warns(RWarning) as caught:
        fit = r.train(cars[["weight", "fuel"]], cars["cheap"], "glm", tr_control=FOLDS)
    assert any(str(warning.message).startswith("predictions failed for Fold") for warning in caught)
    assert fit.resample["Accuracy"].isna().sum() == 1


def test_new_rows_with_a_missing_value_are_left_out(cars):
    fit = pickle.loads(pickle.dumps(r.train("cheap ~ .", cars, "glm", tr_control=FOLDS, pre_process="scale")))
    new = cars.head(3).assign(power=[1, np.nan, 0])
    assert list(fit.predict(new).index) == list(fit.predict(new, "prob").index) == [0, 2]
    assert "Generalized Linear Model" in str(fit)
    with pytest.raises(InputError, match="row 2"):
        fit.predict(new, na_action="fail")


def test_text_held_as_objects_is_a_class_too(cars):
    cars = cars.astype({"cheap": object, "fuel": object})
    fit = r.train(cars[["weight", "fuel"]], cars["cheap"], "rpart", tr_control=FOLDS)
    assert fit.levels == ("no", "yes")
    assert r.post_resample(cars["cheap"], cars["cheap"])["Accuracy"] == 1


def test_the_best_cp_prunes_a_tree_of_ones_own(cars):
    fit = r.train(cars[["weight", "power"]], cars["cheap"], "rpart", tr_control=FOLDS)
    tree = r.rpart("cheap ~ weight + power", cars, cp=0)
    assert_frame_equal(r.prune(tree, fit.best_tune["cp"]).frame, fit.final_model.frame)


def test_a_bare_model_has_its_importance_unscaled(cars):
    fit = r.glm("factor(cheap) ~ weight + fuel", cars, "binomial")
    assert_array_equal(r.var_imp(fit)["Overall"], fit.summary().coefficients["z value"].abs()[1:])


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"method": "gbm"}, NotPortedError, "glm, lm, rf, rpart"),
        ({"method": "lm"}, InputError, "numeric outcome"),
        ({"pre_process": ["center", "pca"]}, NotPortedError, "'pca'"),
        ({"weights": np.ones(60)}, NotPortedError, "weights"),
        ({"na_action": "pass"}, NotPortedError, "x and y"),
        ({"trControl": FOLDS}, InputError, "Did you mean 'tr_control'"),
        ({"tr_control": {"method": "cv"}}, InputError, "r.train_control"),
        ({"n_jobs": 0}, InputError, "n_jobs"),
        ({"mtry": 2}, InputError, "tune_grid"),
        ({"tune_grid": {"cp": [0.1]}}, InputError, "one column 'mtry'"),
        ({"tune_grid": {"mtry": [1, 2]}, "tr_control": r.train_control("none")}, InputError, "one model"),
        ({"metric": "RMSE"}, InputError, "does not suit"),
        ({"metric": "ROC"}, InputError, "class_probs=True"),
        ({"ntree": -1, "tr_control": FOLDS}, InputError, "Every resample failed.*ntree"),
        ({"tr_control": r.train_control(index=[np.arange(30)])}, InputError, "from 1 to 60"),
        ({"tr_control": r.train_control("cv", 3, seeds=[[1, 2], 3])}, InputError, "3 lists of 2 seeds"),
        ({"tr_control": r.train_control(summary_function="twoClassSummary")}, InputError, "class_probs=True"),
    ],
)
def test_what_cannot_be_trained_as_in_r_is_refused(cars, options, error, message):
    with pytest.raises(error, match=message):
        r.train("cheap ~ .", cars, **options)


@pytest.mark.parametrize(
    "options",
    [{"method": "oob"}, {"sampling": "down"}, {"search": "random"}, {"selection_function": "oneSE"}, {"horizon": 3}],
)
def test_a_control_that_is_not_ported_is_refused(options):
    with pytest.raises(NotPortedError):
        r.train_control(**options)
