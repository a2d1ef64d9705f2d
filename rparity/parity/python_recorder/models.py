"""Models. Their parts are compared; their clues only help to name a cause."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterator
from typing import Any

from .columns import is_a, label


def answers(questions: dict[str, Callable[[], Any]]) -> Iterator[tuple[str, Any]]:
    """Whatever this object can tell: the classes of one library differ in what they keep."""
    for name, ask in questions.items():
        try:
            answer = ask()
        except Exception:
            continue
        if answer is not None:
            yield name, answer


def describe_model(value: Any) -> tuple[str, dict[str, Any], dict[str, Any]] | None:
    if is_a(value, "statsmodels", "Results", "ResultsWrapper") and hasattr(value, "params"):
        return describe_statsmodels(value)
    if is_a(value, "rparity", "GlmFit"):
        return describe_our_glm(value)
    if is_a(value, "rparity", "RocCurve"):
        return (
            "roc",
            attributes(value, "auc thresholds sensitivities specificities"),
            attributes(value, "direction cases controls"),
        )
    if is_a(value, "rparity", "ForestFit"):
        return describe_our_forest(value)
    if is_a(value, "rparity", "RandomForest") and hasattr(value, "forest_"):
        return describe_our_forest(value.forest_)
    return describe_sklearn(value) if is_a(value, "sklearn", "BaseEstimator") else None


def attributes(value: Any, names: str = "", **renamed: str) -> dict[str, Any]:
    found = {**{name: name for name in names.split()}, **{k.replace("_", "."): v for k, v in renamed.items()}}
    return {key: lambda name=name: getattr(value, name) for key, name in found.items()}


def plain(values: Any) -> Any:
    return sys.modules["numpy"].asarray(values)


def describe_statsmodels(fit: Any) -> tuple[str, dict[str, Any], dict[str, Any]]:
    model = fit.model
    least_squares = is_a(model, "statsmodels", "RegressionModel")
    binary = is_a(model, "statsmodels", "BinaryModel")
    engine = type(model).__name__

    def by_term(values: Any) -> dict[str, Any]:
        return dict(zip(model.exog_names, plain(values)))

    parts = {
        "coefficients": lambda: by_term(fit.params),
        "fitted.values": lambda: plain(fit.mu if hasattr(fit, "mu") else fit.predict()),
        "deviance": lambda: fit.ssr if least_squares else -2 * fit.llf if binary else fit.deviance,
        "std.errors": lambda: by_term(fit.bse),
    }
    clues = {
        "engine": lambda: f"statsmodels' {engine}",
        "family": lambda: (
            "gaussian"
            if least_squares
            else "binomial"
            if binary
            else type(getattr(model, "family", model)).__name__.lower()
        ),
        "link": lambda: (
            "identity" if least_squares else engine.lower() if binary else type(model.family.link).__name__.lower()
        ),
        "response": lambda: plain(model.endog),
        "p.values": lambda: by_term(fit.pvalues),
        "converged": lambda: fit.mle_retvals["converged"] if binary else fit.converged,
        "penalty": lambda: "fit_regularized" if type(fit).__name__.startswith(("Regularized", "L1")) else None,
        "frequency.weights": lambda: bool((model.freq_weights != 1).any()),
        "covariance": lambda: fit.cov_type,
        **attributes(fit, "aic bic", log_likelihood="llf", df_residual="df_resid"),
    }
    return "lm" if least_squares else "glm", parts, clues


def describe_our_glm(fit: Any) -> tuple[str, dict[str, Any], dict[str, Any]]:
    parts = attributes(fit, "coefficients", fitted_values="fitted_values", deviance="deviance", std_errors="std_errors")
    clues = {
        "engine": lambda: "rparity",
        "family": lambda: fit.family.name,
        "link": lambda: fit.link.name,
        **attributes(fit, "aic converged levels", response="y", response_levels="response_levels"),
    }
    return "glm", parts, clues


def describe_our_forest(forest: Any) -> tuple[str, dict[str, Any], dict[str, Any]]:
    parts = {
        "ntree": lambda: forest.ntree,
        "nodes": lambda: sys.modules["numpy"].diff(forest.kept_trees().bounds),
        **attributes(forest, "votes importance"),
    }
    return "forest", parts, {"engine": lambda: "rparity", "mtry": lambda: forest.mtry}


def describe_sklearn(value: Any) -> tuple[str, dict[str, Any], dict[str, Any]] | None:
    steps = [step for _, step in value.steps] if is_a(value, "sklearn", "Pipeline") else [value]
    model = steps[-1]
    engine = {"engine": lambda: f"scikit-learn's {type(model).__name__}"}
    if is_a(model, "sklearn", "BaseForest") and hasattr(model, "estimators_"):
        parts = {
            "ntree": lambda: len(model.estimators_),
            "nodes": lambda: [tree.tree_.node_count for tree in model.estimators_],
            **attributes(model, votes="oob_decision_function_"),
        }
        return "forest", parts, engine
    if not hasattr(model, "coef_") or not hasattr(model, "intercept_"):
        return None
    logistic = is_a(model, "sklearn", "LogisticRegression")
    clues = {
        **engine,
        "family": lambda: "binomial" if logistic else None,
        "link": lambda: "logit" if logistic else None,
        "response.levels": lambda: [label(level) for level in model.classes_],
        "penalty": lambda: sklearn_penalty(model),
        "converged": lambda: bool(plain(model.n_iter_).max() < model.max_iter),
    }
    # After a step that transforms the data, the coefficients are on another scale than R's.
    parts = {"coefficients": lambda: sklearn_coefficients(model) if len(steps) == 1 else None}
    return "glm" if logistic else "lm", parts, clues


def sklearn_coefficients(model: Any) -> Any:
    slopes = plain(model.coef_)
    if slopes.ndim > 1 and len(slopes) > 1:
        return None
    names = getattr(model, "feature_names_in_", [f"x{k + 1}" for k in range(slopes.size)])
    intercept = {"Intercept": plain(model.intercept_).ravel()[0]} if model.fit_intercept else {}
    return {**intercept, **dict(zip(names, slopes.ravel()))}


def sklearn_penalty(model: Any) -> str | None:
    """The setting that penalises, unless it is the customary way of asking for no penalty."""
    if getattr(model, "penalty", "l2") in (None, "none"):
        return None
    if hasattr(model, "C"):
        return f"C={model.C:g}" if model.C < 1e5 and math.isfinite(model.C) else None
    if hasattr(model, "alpha"):
        return f"alpha={model.alpha:g}" if model.alpha > 1e-5 else None
    return "a strength chosen by cross-validation" if type(model).__name__.endswith("CV") else None
