"""The rules of a comparison, as an audit's TOML config gives them."""

from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from rparity.results.parity import Tolerance

DEFAULT_TOLERANCE = Tolerance(
    atol=1e-9,
    rtol=1e-6,
    reason="The default: wide enough for another order of arithmetic, too narrow for another method.",
)
STD_ERRORS = "std.errors"
STD_ERROR_RTOL = 2e-3
STD_ERROR_REASON = (
    "R takes a glm's standard errors from the iteration before its last, so they are settled to about three digits."
)

Bound = Annotated[float, Field(ge=0, allow_inf_nan=False, strict=True)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Bounds(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", populate_by_name=True)

    atol: Bound | None = None
    rtol: Bound | None = None
    reason: Text | None = None

    @property
    def sets_tolerance(self) -> bool:
        return self.atol is not None or self.rtol is not None

    @model_validator(mode="after")
    def _tolerance_has_reason(self) -> Self:
        if self.sets_tolerance and self.reason is None:
            raise ValueError("a tolerance needs a `reason`, which the report prints.")
        return self

    def over(self, wider: Tolerance) -> Tolerance:
        """This tolerance, with what it leaves unsaid taken from the wider rule's."""
        if not self.sets_tolerance:
            return wider
        atol, rtol = (wider.atol if self.atol is None else self.atol, wider.rtol if self.rtol is None else self.rtol)
        return Tolerance(atol=atol, rtol=rtol, reason=self.reason or "")


class Rule(Bounds):
    """For one value of R's, or for one of its columns, elements or parts. `python` is the port's name."""

    value: Text
    column: Text | None = None
    python: Text | None = None
    keys: list[Text] = Field(default_factory=list)
    accept: bool = False

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.accept and self.reason is None:
            raise ValueError("an accepted difference needs a `reason`, which the report prints.")
        if self.keys and self.column is not None:
            raise ValueError("`keys` belong to a whole data frame, so leave `column` out.")
        if not (self.sets_tolerance or self.python or self.keys or self.accept):
            raise ValueError("the rule does nothing. Give it `python`, `atol`, `rtol`, `keys` or `accept`.")
        return self


class Rules(Bounds):
    """Its own `atol` and `rtol` replace the defaults. Of two rules that set the same thing, the later wins.

    With `strict`, a column or item that only one side has is a difference, and not merely not covered.
    """

    strict: bool = False
    rules: list[Rule] = Field(default_factory=list, alias="rule")

    @property
    def tolerance(self) -> Tolerance:
        return self.over(DEFAULT_TOLERANCE)

    def about(self, name: str) -> "ValueRules":
        return ValueRules(self.tolerance, tuple(rule for rule in self.rules if rule.value == name), self.strict)


@dataclass(frozen=True)
class ValueRules:
    """The rules for one value. A `part` is a column, an element, or a part of a model; None is the whole."""

    default: Tolerance
    rules: tuple[Rule, ...] = ()
    strict: bool = False

    @property
    def keys(self) -> list[str]:
        return next((rule.keys for rule in reversed(self.rules) if rule.keys), [])

    @property
    def renames(self) -> dict[str, str]:
        return {rule.column: rule.python for rule in self.rules if rule.column and rule.python}

    @property
    def parts(self) -> list[str]:
        return [rule.column for rule in self.rules if rule.column]

    def tolerance(self, part: str | None = None, *, of_glm: bool = False) -> Tolerance:
        tolerance = self.default
        for rule in self._for(None):
            tolerance = rule.over(tolerance)
        if of_glm and part == STD_ERRORS and tolerance.rtol < STD_ERROR_RTOL:
            tolerance = Tolerance(atol=tolerance.atol, rtol=STD_ERROR_RTOL, reason=STD_ERROR_REASON)
        for rule in self._for(part) if part else ():
            tolerance = rule.over(tolerance)
        return tolerance

    def acceptance(self, part: str | None) -> str | None:
        """Why a difference here is accepted, if it is."""
        rules = [*self._for(None), *(self._for(part) if part else ())]
        return next((rule.reason for rule in reversed(rules) if rule.accept), None)

    def _for(self, part: str | None) -> list[Rule]:
        return [rule for rule in self.rules if rule.column == part]
