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
    """
    global _generator
    _generator = Generator(seed, kind, sample_kind)


def get_random_seed() -> NDArray[np.int32]:
    """The session's state, as R's `.Random.seed`."""
    return _generator.random_seed


def set_random_seed(random_seed: ArrayLike) -> None:
    """Go on from R's `.Random.seed`, with the kinds that it names."""
    global _generator
    _generator = Generator.from_random_seed(random_seed)


def runif(n: Any, min: ArrayLike = 0.0, max: ArrayLike = 1.0) -> Doubles:
    """`runif(n, min, max)`; see `Generator.runif`."""
    return _generator.runif(n, min, max)


def rnorm(n: Any, mean: ArrayLike = 0.0, sd: ArrayLike = 1.0) -> Doubles:
    """`rnorm(n, mean, sd)`; see `Generator.rnorm`."""
    return _generator.rnorm(n, mean, sd)


def rbinom(n: Any, size: ArrayLike, prob: ArrayLike) -> NDArray[Any]:
    """`rbinom(n, size, prob)`; see `Generator.rbinom`."""
    return _generator.rbinom(n, size, prob)


def sample(x: Any, size: int | None = None, replace: bool = False, prob: ArrayLike | None = None) -> Any:
    """`sample(x, size, replace, prob)`, so counting from 1; see `Generator.sample`."""
    return _generator.sample(x, size, replace, prob)
