"""What every test returns."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rparity.r.arguments import Doubles


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class HypothesisTest:
    """R's class "htest". What R's result lacks is None here.

    Attributes:
        method: R's name of the test, such as "Welch Two Sample t-test".
        p_value: Its p-value.
        statistic: The test statistic, which R calls `statistic_name`.
        parameter: The degrees of freedom.
        alternative: "two.sided", "less" or "greater".
        null_value: The mean, shift or odds ratio under the null hypothesis.
        estimate: A number; for a t test of two samples, an array of their two means.
        conf_int: An array of the lower and the upper limit, at `conf_level`.
        stderr: The denominator of a t statistic.
        observed: For `chisq_test`, the counts; `expected`, `residuals` and `stdres` have their shape and labels.
    """

    method: str
    p_value: float
    statistic: float | None = None
    statistic_name: str | None = None
    parameter: float | None = None
    alternative: str | None = None
    null_value: float | None = None
    estimate: float | Doubles | None = None
    conf_int: Doubles | None = None
    conf_level: float | None = None
    stderr: float | None = None
    observed: Any = None
    expected: Any = None
    residuals: Any = None
    stdres: Any = None

    def __repr__(self) -> str:
        figures = {self.statistic_name: self.statistic, "df": self.parameter, "p-value": self.p_value}
        lines = [
            self.method,
            ", ".join(f"{name} = {value:.5g}" for name, value in figures.items() if value is not None),
        ]
        if self.alternative:
            against = "" if self.null_value is None else f", against {self.null_value:g}"
            lines.append(f"alternative hypothesis: {self.alternative}{against}")
        if self.conf_int is not None and self.conf_level is not None:
            lines.append(f"{100 * self.conf_level:g} percent confidence interval: {_listed(self.conf_int)}")
        if self.estimate is not None:
            lines.append(f"sample estimates: {_listed(self.estimate)}")
        return "\n".join(lines)


def _listed(values: Any) -> str:
    return " ".join(f"{value:.7g}" for value in np.ravel(values))
