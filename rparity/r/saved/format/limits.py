"""The most that one file may hold. Each amount is counted before anything is allocated for it."""

from rparity.errors import InputError

MAX_UNPACKED_BYTES = 2_000_000_000
MAX_TEXTS = 50_000_000
MAX_OBJECTS = 3_000_000
# R saves 1:n in a few bytes, whatever n is.
MAX_SEQUENCE_VALUES = 50_000_000
# A formula nests one level for each of its terms.
MAX_NESTING = 10_000


class Allowance:
    """What is left of a limit."""

    def __init__(self, limit: int, unit: str) -> None:
        self.left, self._limit, self._unit = limit, limit, unit

    def require(self, amount: int) -> None:
        if amount > self.left:
            raise InputError(
                f"It passes the limit of {self._limit:,} {self._unit}, or is damaged. Save a part of it in R."
            )

    def spend(self, amount: int) -> None:
        self.require(amount)
        self.left -= amount


def damaged(detail: str) -> InputError:
    """The error to raise for a file that R cannot have written."""
    return InputError(f"It is damaged: {detail}.")
