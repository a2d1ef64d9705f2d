"""Set the seed: for one stream, or for one in each iteration."""

from collections.abc import Iterator

from rparity.r.random.generator import Generator
from rparity.study.spec import StudySpec


def first_generator(spec: StudySpec) -> Generator:
    """The generator just after `set.seed`."""
    return Generator(
        spec.seed,
        kind="L'Ecuyer-CMRG" if spec.streams == "independent" else "Mersenne-Twister",
        sample_kind="Rounding" if spec.r_version == "3.3" else "Rejection",
    )


def independent_streams(spec: StudySpec) -> Iterator[Generator]:
    """Each iteration's own generator: the seed's stream, then `parallel::nextRNGStream` of the one before."""
    stream = first_generator(spec)
    for _ in range(spec.iterations):
        yield stream.copy()
        stream = stream.next_stream()
