"""The study file: its keys, defaults and limits."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from rparity.files import check_settings, read_settings

MAX_ITERATIONS = 100_000
MAX_MODELS = 12
MAX_TREES = 100_000
MAX_NAME_LENGTH = 200
# R's seeds are 32-bit integers, and the lowest is its NA.
MAX_SEED = 2**31 - 1

Count = Annotated[int, Field(ge=1, le=2**31 - 1)]
Share = Annotated[float, Field(gt=0, allow_inf_nan=False)]
# `r_version = 4` without quotes can mean only one thing.
RVersion = Annotated[Literal["4", "3.3"], BeforeValidator(str)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)


class Indicator(Section):
    column: str
    equals: str | bool | float


class DataSpec(Section):
    file: str
    target: str
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    missing: list[str | int | float] | None = None
    collation: Literal["ICU", "C"] = "ICU"
    factors: list[str] = []
    drop: list[str] = []
    impute_mean: list[str] = []
    indicators: dict[str, Indicator] = {}
    omit_missing: bool = False


class SplitSpec(Section):
    method: Literal["runif", "sample"] = "runif"
    holdout: float = Field(0.3, gt=0, lt=1)


class NamedModel(Section):
    name: str = Field(min_length=1, max_length=MAX_NAME_LENGTH)

    @field_validator("name")
    @classmethod
    def _is_one_line(cls, name: str) -> str:
        if not name.isprintable() or name != name.strip():
            raise ValueError("a name is one line of printable text, with no blank at either end.")
        return name


class UnitWeightsSpec(NamedModel):
    kind: Literal["unit_weights"]
    signs: dict[str, Literal[1, 0, -1]]
    scale: Literal["sd", "range"] = "sd"

    @field_validator("signs")
    @classmethod
    def _has_a_sign(cls, signs: dict[str, int]) -> dict[str, int]:
        if not any(signs.values()):
            raise ValueError("give at least one column a sign of 1 or -1.")
        return signs


class GlmSpec(NamedModel):
    kind: Literal["glm"]
    formula: str
    link: Literal["logit", "probit", "cloglog"] = "logit"


class ForestSpec(NamedModel):
    """An option that is left out takes randomForest's default."""

    kind: Literal["random_forest"]
    formula: str
    ntree: int = Field(500, ge=1, le=MAX_TREES)
    mtry: Share | None = None
    replace: bool = True
    classwt: list[Share] | dict[str, Share] | None = None
    cutoff: list[Share] | dict[str, Share] | None = None
    strata: str | None = None
    sampsize: Count | list[Count] | dict[str, Count] | None = None
    nodesize: Count = 1
    maxnodes: Count | None = None
    importance: bool = False

    def options(self) -> dict[str, Any]:
        """The options that differ from randomForest's defaults."""
        return self.model_dump(exclude={"name", "kind", "formula"}, exclude_defaults=True)


ModelSpec = UnitWeightsSpec | GlmSpec | ForestSpec


class StudySpec(Section):
    title: str = Field("Model comparison study", max_length=MAX_NAME_LENGTH)
    seed: int = Field(ge=-MAX_SEED, le=MAX_SEED)
    iterations: int = Field(ge=1, le=MAX_ITERATIONS)
    r_version: RVersion = "4"
    streams: Literal["single", "independent"] = "single"
    data: DataSpec
    split: SplitSpec = SplitSpec()
    models: list[Annotated[ModelSpec, Field(discriminator="kind")]] = Field(
        alias="model", min_length=1, max_length=MAX_MODELS
    )

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        names = [model.name for model in self.models]
        for number, name in enumerate(names, start=1):
            if name in names[: number - 1]:
                raise ValueError(f"model[{number}].name: {name!r} is the name of an earlier model too.")
        return self


def load_study(path: Path, *, data: Path | None = None, **overrides: int | str | None) -> StudySpec:
    """Read a study file, with `data.file` made a usable path. An override of None keeps the file's value."""
    content = read_settings(path, StudySpec).model_dump(by_alias=True)
    content["data"]["file"] = str(data or path.parent / content["data"]["file"])
    content |= {key: value for key, value in overrides.items() if value is not None}
    return check_settings(content, StudySpec, "command line")
