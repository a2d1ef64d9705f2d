"""One line of a verification."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Check:
    """`fault` says why the claim is false, and `doubt` why it could not be checked. With neither, it holds."""

    claim: str
    fault: str | None = None
    doubt: str | None = None

    def __str__(self) -> str:
        if self.fault:
            return f"FAILED  {self.claim}: {self.fault}"
        if self.doubt:
            return f"UNSURE  Could not check that {self.claim[0].lower()}{self.claim[1:]}: {self.doubt}"
        return f"ok      {self.claim}"
