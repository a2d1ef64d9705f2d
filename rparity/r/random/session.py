"""The one stream that `r.runif`, `r.sample`, the splitters and the forest share, as in an R session."""

import secrets
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rparity.r.arguments import Doubles
from rparity.r.random.generator import Generator
from rparity.r.random.index_draws import LARGEST_INTEGER

# As in R, a session that sets no seed gets other numbers each time.
_generator = Generator(secrets.randbelow(LARGEST_INTEGER))


def current_generator() -> Generator:
    """The session's stream. `set_seed` puts a new one in its place."""
    return _generator


def set_seed(seed: int, kind: str = "Mersenne-Twister", sample_kind: str = "Rejection") -> None:
    """`set.seed(seed, kind, sample.kind = )`; `sample_kind="Rounding"` is R before 3.6.

    Each call names its kinds: those of an earlier call do not carry over, as they do in R.

    Args:
        seed: An integer, as R's.
        kind: "Mersenne-Twister" or "L'Ecuyer-CMRG".
        sample_kind: "Rejection" or "Rounding".
    """
    global _generator
    _generator = Generator(seed, kind, sample_kind)


def get_random_seed() -> NDArray[np.int32]:
    """The session's state, as R's `.Random.seed`: 626 integers, or 7 for L'Ecuyer-CMRG."""
    return _generator.random_seed


def set_random_seed(random_seed: ArrayLike) -> None:
    """Go on from R's `.Random.seed`, with the kinds that it names.

    Args:
        random_seed: Its signed 32-bit integers, as R prints them or `get_random_seed` gives them.
    """
    global _generator
    _generator = Generator.from_random_seed(random_seed)


def runif(n: Any, min: ArrayLike = 0.0, max: ArrayLike = 1.0) -> Doubles:
    """`runif(n, min, max)`: a vector of uniform draws.

    Args:
        n: How many; a vector stands for its length.
        min, max: The limits, which are recycled. Equal ones use no draw; bad ones give NaN, with a warning.
    """
    return _generator.runif(n, min, max)


def rnorm(n: Any, mean: ArrayLike = 0.0, sd: ArrayLike = 1.0) -> Doubles:
    """`rnorm(n, mean, sd)`: a vector of normal draws, each by inversion of two uniforms.

    Args:
        n: How many; a vector stands for its length.
        mean, sd: Recycled. An `sd` of 0 uses no draw; a bad value gives NaN, with a warning.
    """
    return _generator.rnorm(n, mean, sd)


def rbinom(n: Any, size: ArrayLike, prob: ArrayLike) -> NDArray[Any]:
    """`rbinom(n, size, prob)`: a vector of counts, as integers or, where some are missing, doubles.

    Args:
        n: How many; a vector stands for its length.
        size, prob: The trials and each one's chance. They are recycled; a bad value gives NaN, with a warning.
    """
    return _generator.rbinom(n, size, prob)


def sample(x: Any, size: int | None = None, replace: bool = False, prob: ArrayLike | None = None) -> Any:
    """`sample(x, size, replace, prob)`: a vector of `size` values. A pandas object keeps its type and index.

    Args:
        x: A vector, or one number of 1 or more, which stands for 1 to that number. Subtract 1 to index rows.
        size: By default all of them.
        replace: Whether a value can be drawn again.
        prob: A weight for each value. Equal weights are searched in the order that R's heapsort leaves them.
    """
    return _generator.sample(x, size, replace, prob)
