"""R's `summary` of an lm or a glm."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special


@dataclass(frozen=True, eq=False, repr=False)
class GlmSummary:
    """The `summary` of a glm. `coefficients` is R's table: its four columns, and no row for an aliased coefficient."""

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
        lines = [
            f"glm({self.formula}, {self.family}({self.link}))",
            "",
            *_coefficient_lines(self.coefficients, self.aliased),
            "",
            f"(Dispersion parameter for {self.family} family taken to be {self.dispersion:.7g})",
            "",
            f"    Null deviance: {self.null_deviance:.6g} on {self.df_null} degrees of freedom",
            f"Residual deviance: {self.deviance:.6g} on {self.df_residual} degrees of freedom",
            *_omission_lines(self.omitted),
            f"AIC: {self.aic:.6g}",
            "",
            f"Number of Fisher Scoring iterations: {self.iter}",
        ]
        return "\n".join(lines)


@dataclass(frozen=True, eq=False, repr=False)
class LmSummary:
    """The `summary` of an lm. `coefficients` is R's table: its four columns, and no row for an aliased coefficient."""

    formula: str
    coefficients: pd.DataFrame
    aliased: tuple[str, ...]
    sigma: float
    df_residual: int
    r_squared: float
    adj_r_squared: float
    fstatistic: pd.Series | None  # "value", "numdf" and "dendf"; None where there is only an intercept
    omitted: int

    @property
    def p_value(self) -> float:
        """Of the F test of all the slopes at once."""
        if self.fstatistic is None:
            return np.nan
        return float(special.fdtrc(self.fstatistic["numdf"], self.fstatistic["dendf"], self.fstatistic["value"]))

    def __repr__(self) -> str:
        lines = [
            f"lm({self.formula})",
            "",
            *_coefficient_lines(self.coefficients, self.aliased),
            "",
            f"Residual standard error: {self.sigma:.4g} on {self.df_residual} degrees of freedom",
            *_omission_lines(self.omitted),
        ]
        if self.fstatistic is not None:
            lines += [
                f"Multiple R-squared: {self.r_squared:.4g}, Adjusted R-squared: {self.adj_r_squared:.4g}",
                "F-statistic: {:.4g} on {:.0f} and {:.0f} DF, p-value: {:.4g}".format(*self.fstatistic, self.p_value),
            ]
        return "\n".join(lines)


@np.errstate(all="ignore")
def coefficient_table(estimates: pd.Series, errors: pd.Series, freedom: int | None) -> pd.DataFrame:
    """With t tests on so many degrees of `freedom`, or z tests where that is None."""
    statistics = estimates.to_numpy() / errors.to_numpy()
    letter = "z" if freedom is None else "t"
    tails = special.ndtr(-np.abs(statistics)) if freedom is None else special.stdtr(freedom, -np.abs(statistics))
    columns = {
        "Estimate": estimates.to_numpy(),
        "Std. Error": errors.to_numpy(),
        f"{letter} value": statistics,
        f"Pr(>|{letter}|)": 2 * tails,
    }
    return pd.DataFrame(columns, estimates.index)


def _coefficient_lines(table: pd.DataFrame, aliased: tuple[str, ...]) -> list[str]:
    return [
        f"Coefficients:\n{table.to_string(float_format='{:.5g}'.format)}" if len(table) else "No Coefficients",
        *[f"Not defined because of singularities: {', '.join(aliased)}"] * bool(aliased),
    ]


def _omission_lines(omitted: int) -> list[str]:
    return [f"  (observations deleted due to missingness: {omitted})"] * bool(omitted)
