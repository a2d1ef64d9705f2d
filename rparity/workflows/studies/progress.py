"""Finished stretches, kept in the output folder until the run is whole, so that it can go on."""

import hashlib
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import ValidationError

from rparity.files import write_whole
from rparity.results.base import Part
from rparity.workflows.studies.stretch import Stretch

FOLDER = ".progress"


class SavedStretch(Part):
    tables: dict[str, dict[str, list[float]]]
    state: list[int]


class SavedProgress:
    def __init__(self, out: Path, run: object) -> None:
        """`run` is all that decides the results, as JSON data, so another run's stretches are never read."""
        self.folder = out / FOLDER / hashlib.sha256(json.dumps(run).encode()).hexdigest()[:16]

    def load(self, plan: list[range]) -> list[Stretch]:
        """The stretches that are saved, up to the first that is not."""
        stretches = []
        for splits in plan:
            try:
                saved = SavedStretch.model_validate_json(self._path(splits).read_bytes())
            except (FileNotFoundError, ValidationError):
                break
            tables = {name: pd.DataFrame(columns) for name, columns in saved.tables.items()}
            stretches.append(Stretch(splits, tables, np.array(saved.state, np.uint32)))
        return stretches

    def save(self, stretch: Stretch) -> None:
        tables = {name: table.to_dict("list") for name, table in stretch.tables.items()}
        self.folder.mkdir(parents=True, exist_ok=True)
        saved = SavedStretch(tables=tables, state=stretch.state.tolist())
        write_whole(self._path(stretch.splits), saved.model_dump_json().encode())

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        if self.folder.parent.is_dir() and not any(self.folder.parent.iterdir()):
            self.folder.parent.rmdir()

    def _path(self, splits: range) -> Path:
        return self.folder / f"{splits[0]}-{splits[-1]}.json"
