"""R's `summary` of a glm."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import stats

from rparity.r.regression import messages

if TYPE_CHECKING:
    from rparity.r.regression.fit import GlmFit


@dataclass(frozen=True, eq=False, repr=False)
class GlmSummary:
    """`coefficients` is R's table: its four columns, and no row for an aliased coefficient."""

    formula: str
    family: str
    link: str
    coefficients: pd.DataFrame
    aliased: tuple[str, ...]
    dispersion: float
    null_deviance: float
    df_null: int
    deviance: float
    df_residual: int
    aic: float
    iter: int
    omitted: int

    def __repr__(self) -> str:
        table = self.coefficients.to_string(float_format="{:.5g}".format)
        lines = [
            f"glm({self.formula}, {self.family}({self.link}))",
            "",
            f"Coefficients:\n{table}" if len(self.coefficients) else "No Coefficients",
            *[f"Not defined because of singularities: {', '.join(self.aliased)}"] * bool(self.aliased),
            "",
            f"(Dispersion parameter for {self.family} family taken to be {self.dispersion:.7g})",
            "",
            f"    Null deviance: {self.null_deviance:.6g} on {self.df_null} degrees of freedom",
            f"Residual deviance: {self.deviance:.6g} on {self.df_residual} degrees of freedom",
            *[f"  (observations deleted due to missingness: {self.omitted})"] * bool(self.omitted),
            f"AIC: {self.aic:.6g}",
            "",
            f"Number of Fisher Scoring iterations: {self.iter}",
        ]
        return "\n".join(lines)


def dispersion_warnings(fit: "GlmFit") -> list[str]:
    is_estimated = fit.family.estimates_dispersion and fit.df_residual > 0
    return [messages.ZERO_WEIGHTS] if is_estimated and fit.nobs < fit.frame.row_count else []


def summarise(fit: "GlmFit") -> GlmSummary:
    """Where the dispersion is estimated the tests are t tests, and elsewhere z tests."""
    estimates, errors = fit.coefficients[fit.solution.kept], fit.std_errors[fit.solution.kept]
    letter, law = ("t", stats.t(fit.df_residual)) if fit.family.estimates_dispersion else ("z", stats.norm)
    with np.errstate(all="ignore"):
        statistics = estimates.to_numpy() / errors.to_numpy()
        columns = {
            "Estimate": estimates.to_numpy(),
            "Std. Error": errors.to_numpy(),
            f"{letter} value": statistics,
            f"Pr(>|{letter}|)": 2 * law.sf(np.abs(statistics)),
        }
    return GlmSummary(
        formula=fit.formula,
        family=fit.family.name,
        link=fit.family.link.name,
        coefficients=pd.DataFrame(columns, estimates.index),
        aliased=fit.aliased,
        dispersion=fit.dispersion,
        null_deviance=fit.null_deviance,
        df_null=fit.df_null,
        deviance=fit.deviance,
        df_residual=fit.df_residual,
        aic=fit.aic,
        iter=fit.iter,
        omitted=len(fit.dropped_rows),
    )
