"""What stands in for the R objects that have no counterpart in Python."""

from dataclasses import dataclass
from typing import Any, NoReturn

from rparity.errors import NotPortedError, RparityError


@dataclass(frozen=True)
class Inert:
    """A function, an environment, a formula or other code of R's. It cannot be run.

    Attributes:
        kind: R's `typeof`, such as "closure", "environment" or "language".
        text: A formula, a call or a symbol as R would print it; otherwise empty.
    """

    kind: str
    text: str = ""

    def __str__(self) -> str:
        return self.text or f"<R {self.kind}>"


class RObject(dict[Any, Any]):
    """A list with a class, or an S4 object, as a dict of its parts or slots.

    A model that cannot be run comes back as one, so that its parts can be read. To predict with it raises `refusal`.

    Attributes:
        r_class: R's `class`, as a tuple.
        refusal: The error that says why it is no fitted model of rparity's.
    """

    def __init__(self, parts: dict[Any, Any], r_class: tuple[str, ...], refusal: RparityError | None = None) -> None:
        super().__init__(parts)
        self.r_class = r_class
        self.refusal = refusal or NotPortedError(f"This object of R's class {r_class} was read for its parts alone.")

    def predict(self, *arguments: Any, **options: Any) -> NoReturn:
        """Raises `refusal`."""
        raise type(self.refusal)(*self.refusal.args)

    to_sklearn = predict

    def __repr__(self) -> str:
        return f"<R object of class {', '.join(self.r_class)}, with the parts {', '.join(map(str, self))}>"
