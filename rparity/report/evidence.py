"""What ties a report to its results: the run id, the list of hashes and the stamp on each page."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from rparity.errors import InputError
from rparity.results.document import Results

RESULTS_FILE = "results.json"
HASHES_FILE = "SHA256SUMS.txt"
RUN_ID_DIGITS = 20
MAX_RESULTS_BYTES = 50_000_000


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@dataclass(frozen=True)
class Evidence:
    """results.json, as its bytes and as what they say."""

    content: bytes
    results: Results

    @classmethod
    def seal(cls, results: Results) -> "Evidence":
        """Give the results their run id. They are read back, so a later rendering sees the same values."""
        sealed = results.model_copy(update={"run_id": run_id_of(json.loads(results.model_dump_json()))})
        return cls.read(sealed.model_dump_json(indent=1).encode() + b"\n", RESULTS_FILE)

    @classmethod
    def read(cls, content: bytes, source: str) -> "Evidence":
        try:
            return cls(content, Results.model_validate_json(content))
        except ValidationError as error:
            mistake = error.errors()[0]
            key = ".".join(map(str, mistake["loc"]))
            cause = f"{key}: {mistake['msg']}" if key else mistake["msg"]
            raise InputError(f"{source} is not a results file of this version of rparity ({cause}).") from None

    @property
    def digest(self) -> str:
        return sha256(self.content)

    @property
    def is_as_sealed(self) -> bool:
        return self.results.run_id == run_id_of(json.loads(self.content))

    @property
    def hash_list(self) -> bytes:
        """The hashes of the results and of the run's other files, laid out as `sha256sum` prints them."""
        hashes = [(RESULTS_FILE, self.digest), *self.results.provenance.hashes.items()]
        return "".join(f"{digest}  {name}\n" for name, digest in hashes).encode()

    @property
    def stamp(self) -> str:
        """The line at the foot of every page."""
        return f"Run {self.results.run_id} · {self.results.outcome}"


def run_id_of(fields: dict[str, Any]) -> str:
    """A hash of all that results.json says but the run id itself, whatever the file's white space."""
    rest = {key: value for key, value in fields.items() if key != "run_id"}
    return sha256(json.dumps(rest).encode())[:RUN_ID_DIGITS]
