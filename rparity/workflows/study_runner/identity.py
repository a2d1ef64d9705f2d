"""What a study's reference was made from. It is stored in the manifest, and a run must fit it."""

import hashlib
import json
from typing import Any, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field

from rparity.study.prepare import Prepared
from rparity.tables.names import column_key


class Identity(BaseModel):
    """It is of the prepared data, so the same table saved in another way is the same study."""

    seed: int
    iterations: int
    r_version: str
    streams: str
    split: dict[str, Any]
    models: list[dict[str, Any]]  # without the keys that have their defaults
    data_sha256: str  # of the file that R read; for the record only
    rows: int
    columns: list[tuple[str, str]]  # the target, then each predictor, with the hash of its cells
    stretch_length: int = Field(ge=1)

    @classmethod
    def of(cls, data: Prepared, stretch_length: int) -> Self:
        spec = data.spec
        return cls(
            **spec.model_dump(include={"seed", "iterations", "r_version", "streams"}),
            split=_split_settings(data),
            models=[model.identity() for model in spec.models],
            data_sha256=data.table.sha256,
            rows=len(data.frame),
            columns=[(column_key(name), _fingerprint(data.frame[name])) for name in data.columns],
            stretch_length=stretch_length,
        )

    def differences(self, recorded: "Identity") -> list[str]:
        """Why `recorded` cannot check this run. A shorter run fits, as the first iterations check it."""
        keys = {"seed", "r_version", "streams"}
        found = _differing("", self.model_dump(include=keys), recorded.model_dump(include=keys))
        if self.iterations > recorded.iterations:
            found.append(f"iterations is {self.iterations:,} here, but only {recorded.iterations:,} in the reference")
        return found + self.design_differences(recorded)

    def design_differences(self, recorded: "Identity") -> list[str]:
        """The differences in the data, the split and the models."""
        return [
            *self._data_differences(recorded),
            *_differing("split.", self.split, recorded.split),
            *self._model_differences(recorded),
        ]

    def _data_differences(self, recorded: "Identity") -> list[str]:
        ours, theirs = ([name for name, _ in side.columns] for side in (self, recorded))
        if ours[:1] != theirs[:1]:
            return [_contrast("data.target", ours[:1], theirs[:1])]
        if ours != theirs:
            return [_contrast("the prepared data's list of columns", ours, theirs)]
        if self.rows != recorded.rows:
            return [_contrast("the prepared data's number of rows", self.rows, recorded.rows)]
        return [
            f"the data differs in the values or the level order of column {column[0]!r}"
            for column, other in zip(self.columns, recorded.columns, strict=True)
            if column != other
        ]

    def _model_differences(self, recorded: "Identity") -> list[str]:
        ours, theirs = ([model.get("name") for model in side.models] for side in (self, recorded))
        if ours != theirs:
            return [_contrast("the list of models", ours, theirs)]
        pairs = enumerate(zip(self.models, recorded.models, strict=True), start=1)
        return [text for number, pair in pairs for text in _differing(f"model[{number}].", *pair)]


def _split_settings(data: Prepared) -> dict[str, Any]:
    settings = data.spec.split.model_dump()
    # The rows that a column picks stand for its name and value, however those are spelled.
    return (
        settings if data.splitter.identity is None else {"method": settings["method"], "rows": data.splitter.identity}
    )


def _fingerprint(column: pd.Series) -> str:
    is_factor = isinstance(column.dtype, pd.CategoricalDtype)
    levels = list(column.cat.categories) if is_factor else None
    cells = (column.cat.codes if is_factor else column).to_numpy("<f8")
    # A missing value has many bit patterns, and zero has two.
    plain = np.where(np.isnan(cells), np.nan, cells + 0.0).astype("<f8")
    return hashlib.sha256(json.dumps(levels).encode() + plain.tobytes()).hexdigest()


def _differing(prefix: str, ours: dict[str, Any], theirs: dict[str, Any]) -> list[str]:
    keys = [key for key in ours | theirs if ours.get(key) != theirs.get(key)]
    return [_contrast(prefix + key, ours.get(key), theirs.get(key)) for key in keys]


def _contrast(what: str, ours: object, theirs: object) -> str:
    here, there = ("the default" if value is None else repr(value) for value in (ours, theirs))
    return f"{what} is {here} here and {there} in the reference"
