"""A path of elastic nets with the penalties that R's `cv.glmnet` chose."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from rparity.r.arguments import one_of
from rparity.r.regularised.glmnet_fit import GlmnetFit


@dataclass(frozen=True, eq=False, repr=False)
class CvGlmnetFit:
    """A `cv.glmnet` from `r.read_rds` or `r.load`. Its `s` may also be "lambda.min" or, the default, "lambda.1se".

    Attributes:
        glmnet_fit: The path, fitted on all rows.
        lambda_min: The penalty with the least cross-validated error.
        lambda_1se: The largest penalty whose error is within one standard error of that.
        errors: A row for each penalty, with R's "lambda", "cvm", "cvsd", "cvup", "cvlo" and "nzero".
    """

    glmnet_fit: GlmnetFit
    lambda_min: float
    lambda_1se: float
    errors: pd.DataFrame

    @property
    def coefficients(self) -> Any:
        """`coef(fit)`, which is at "lambda.1se"."""
        return self.coef()

    def coef(self, s: Any = "lambda.1se") -> Any:
        """As `GlmnetFit.coef`."""
        return self.glmnet_fit.coef(self._penalty(s))

    def predict(self, newx: Any = None, s: Any = "lambda.1se", type: str = "link", *, newoffset: Any = None) -> Any:
        """As `GlmnetFit.predict`."""
        return self.glmnet_fit.predict(newx, self._penalty(s), type, newoffset=newoffset)

    def to_sklearn(self) -> Any:
        """As `GlmnetFit.to_sklearn`."""
        return self.glmnet_fit.to_sklearn()

    def _penalty(self, s: Any) -> Any:
        if not isinstance(s, str):
            return s
        one_of(s, ("lambda.min", "lambda.1se"), "s")
        return self.lambda_min if s == "lambda.min" else self.lambda_1se

    def __repr__(self) -> str:
        return f"<cv.glmnet of {self.glmnet_fit!r}, lambda.min {self.lambda_min:.4g}, lambda.1se {self.lambda_1se:.4g}>"
