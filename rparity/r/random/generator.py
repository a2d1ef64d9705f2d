"""A stream of R's random numbers."""

import warnings
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rparity.errors import InputError, NotPortedError, RWarning
from rparity.r.arguments import Doubles, doubles, one_of, whole_number
from rparity.r.random import seeding, streams
from rparity.r.random.binomial import draw_binomials
from rparity.r.random.engines import LECUYER_WORDS, Words, next_uniforms
from rparity.r.random.index_draws import LARGEST_INTEGER, Positions, draw_positions
from rparity.r.random.normal import normal_quantiles
from rparity.r.random.weighted_draws import draw_weighted

# R's own limit for sample.int.
LARGEST_POPULATION = 4_500_000_000_000_000
# One uniform is too coarse for the tails, so a normal takes 27 bits from one and the rest from a second.
NORMAL_STEPS = 2.0**27


class Generator:
    """The stream that `set.seed(seed, kind, sample.kind = sample_kind)` starts.

    `sample_kind="Rounding"` gives `sample` as it was before R 3.6. `words` is `.Random.seed[-1]` as unsigned
    integers; every draw advances it in place. The methods take the arguments of the functions of the same names.

    Args:
        seed: An integer, as R's.
        kind: "Mersenne-Twister" or "L'Ecuyer-CMRG".
        sample_kind: "Rejection" or "Rounding".
    """

    def __init__(self, seed: int, kind: str = seeding.TWISTER, sample_kind: str = "Rejection") -> None:
        if kind in seeding.OTHER_KINDS:
            raise NotPortedError(f"The generator {kind} is not ported; use {' or '.join(seeding.KIND_CODES)}.")
        one_of(kind, seeding.KIND_CODES, "kind")
        one_of(sample_kind, seeding.SAMPLE_KIND_CODES, "sample_kind")
        self.words = seeding.seeded_words(whole_number(seed, "seed", -LARGEST_INTEGER, LARGEST_INTEGER), kind)
        self.sample_kind = sample_kind

    @classmethod
    def from_random_seed(cls, random_seed: ArrayLike) -> Self:
        """The stream that goes on from R's `.Random.seed`."""
        return cls._from_words(*seeding.decode_state(random_seed))

    @classmethod
    def _from_words(cls, words: Words, sample_kind: str) -> Self:
        generator = cls.__new__(cls)
        generator.words, generator.sample_kind = words, sample_kind
        return generator

    @property
    def kind(self) -> str:
        """The engine's name in R."""
        return seeding.LECUYER if self.words.size == LECUYER_WORDS else seeding.TWISTER

    @property
    def random_seed(self) -> NDArray[np.int32]:
        """A copy of the state, as R's `.Random.seed`."""
        return seeding.encode_state(self.words, self.kind, self.sample_kind)

    def __repr__(self) -> str:
        return f"<Generator {self.kind}, sample kind {self.sample_kind}>"

    def copy(self) -> Self:
        """A stream that will give the same draws as this one, and leaves it as it is."""
        return self._from_words(self.words.copy(), self.sample_kind)

    def next_stream(self) -> Self:
        """`parallel::nextRNGStream`: a new stream 2^127 draws on. This one does not move."""
        return self._jumped(streams.STREAM_LOG2_LENGTH)

    def next_substream(self) -> Self:
        """`parallel::nextRNGSubStream`: a new stream 2^76 draws on. This one does not move."""
        return self._jumped(streams.SUBSTREAM_LOG2_LENGTH)

    def _jumped(self, log2_draws: int) -> Self:
        if self.kind != seeding.LECUYER:
            raise InputError(f'Only a generator of kind="{seeding.LECUYER}" has further streams.')
        return self._from_words(streams.jumped(self.words, log2_draws), self.sample_kind)

    def runif(self, n: Any, min: ArrayLike = 0.0, max: ArrayLike = 1.0) -> Doubles:
        """`runif(n, min, max)`. The limits are recycled; equal limits use no draw."""
        count = _draw_count(n)
        if isinstance(min, Real) and isinstance(max, Real) and (min, max) == (0, 1):
            return self._uniforms(count)
        lower, upper = _recycled(min, count, "min"), _recycled(max, count, "max")
        valid = np.isfinite(lower) & np.isfinite(upper) & (lower <= upper)
        values, drawn = _or_missing(lower, valid), valid & (lower < upper)
        values[drawn] += (upper[drawn] - lower[drawn]) * self._uniforms(np.count_nonzero(drawn))
        return values

    def rnorm(self, n: Any, mean: ArrayLike = 0.0, sd: ArrayLike = 1.0) -> Doubles:
        """`rnorm(n, mean, sd)`, by inversion. The parameters are recycled; an `sd` of 0 uses no draw."""
        count = _draw_count(n)
        means, sds = _recycled(mean, count, "mean"), _recycled(sd, count, "sd")
        valid = ~np.isnan(means) & np.isfinite(sds) & (sds >= 0)
        values, drawn = _or_missing(means, valid), valid & np.isfinite(means) & (sds > 0)
        coarse, fine = self._uniforms(2 * np.count_nonzero(drawn)).reshape(-1, 2).T
        chances = (np.floor(NORMAL_STEPS * coarse) + fine) / NORMAL_STEPS
        values[drawn] += sds[drawn] * normal_quantiles(chances)
        return values

    def rbinom(self, n: Any, size: ArrayLike, prob: ArrayLike) -> NDArray[Any]:
        """`rbinom(n, size, prob)`: integers, or doubles where some are missing. The parameters are recycled."""
        count = _draw_count(n)
        sizes, chances = _recycled(size, count, "size"), _recycled(prob, count, "prob")
        valid = np.isfinite(sizes) & (sizes >= 0) & (sizes == np.rint(sizes)) & (chances >= 0) & (chances <= 1)
        if (sizes[valid] >= LARGEST_INTEGER).any():
            raise NotPortedError(f"rbinom with a size of {LARGEST_INTEGER:,} or more is not ported.")
        values = _or_missing(sizes, valid)
        values[valid] = draw_binomials(self.words, sizes[valid], chances[valid])
        return values.astype(np.int64) if valid.all() else values

    def sample(self, x: Any, size: int | None = None, replace: bool = False, prob: ArrayLike | None = None) -> Any:
        """`sample(x, size, replace, prob)`: values of `x`, or of 1 to `x` where it is one number of 1 or more.

        As in R, a vector of one such number counts as that number. A pandas object keeps its type and index.
        """
        values = x if hasattr(x, "take") and np.ndim(x) == 1 else np.ravel(x, order="F")
        if values.dtype == object and np.ndim(x) == 0:
            raise InputError(f"x must be a vector, or a number up to {LARGEST_POPULATION:,}, not {x!r}.")
        if hasattr(x, "columns"):
            raise InputError("sample takes a vector. For rows, use frame.iloc[r.sample(len(frame), size) - 1].")
        if len(values) == 1 and values.dtype.kind in "iuf" and 1 <= (number := np.asarray(values)[0]) < np.inf:
            return self._positions(whole_number(number, "x", 1, LARGEST_POPULATION), size, replace, prob) + 1
        return values.take(self._positions(len(values), size, replace, prob))

    def _positions(self, population: int, size: int | None, replace: bool, prob: ArrayLike | None) -> Positions:
        size = whole_number(population if size is None else size, "size", 0, LARGEST_INTEGER)
        one_of(replace, (False, True), "replace")
        if size > population and not (replace and population):
            remedy = " Set replace=True or take fewer." if population else ""
            raise InputError(f"Cannot take a sample of {size:,} from {population:,} values.{remedy}")
        rounding = self.sample_kind == "Rounding"
        if prob is None:
            return draw_positions(self.words, population, size, replace, rounding)
        weights = doubles(prob, "prob")
        if weights.size != population:
            raise InputError(f"prob has {weights.size:,} weights for {population:,} values.")
        return draw_weighted(self.words, weights, size, replace, rounding)

    def _uniforms(self, count: Any) -> Doubles:
        return next_uniforms(self.words, int(count))


def _draw_count(n: Any) -> int:
    """R takes the length of `n` where it is not one value."""
    values = np.ravel(n)
    return whole_number(values.item(), "n", 0, LARGEST_INTEGER) if values.size == 1 else values.size


def _recycled(parameter: ArrayLike, count: int, name: str) -> Doubles:
    values = doubles(parameter, name)
    return np.tile(values, -(-count // values.size))[:count] if values.size else np.full(count, np.nan)


def _or_missing(values: Doubles, valid: NDArray[np.bool_]) -> Doubles:
    if not valid.all():
        warnings.warn("NAs produced: a parameter is missing or out of range", RWarning, stacklevel=3)
    return np.where(valid, values, np.nan)
