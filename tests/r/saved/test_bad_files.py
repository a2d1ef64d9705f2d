import bz2
import gzip
import lzma
import struct
import tracemalloc
from collections import Counter

import numpy as np
import pytest
from fuzz_saved import mutated, originals, outcome
from hypothesis import given, settings
from hypothesis import strategies as st

from rparity import r
from rparity.errors import InputError, NotPortedError
from rparity.r.saved.format import container, limits

QUICK_MUTATIONS = 300
# Buffers of a megabyte and a decompressor's own tables; the claims below are of gigabytes.
LITTLE_MEMORY = 20_000_000
NULL, LIST, TEXTS, DOUBLES = 254, 19, 16, 14


def words(*numbers):
    return struct.pack(f">{len(numbers)}i", *numbers)


def text(content, mark=0):
    return words(9, -1) if content is None else words(9 | mark << 12, len(content)) + content


def symbol(name):
    return words(1) + text(name)


def rds(body, encoding=None):
    if encoding is None:
        return b"X\n" + words(2, 0x040202, 0x020300) + body
    return b"X\n" + words(3, 0x040202, 0x030500, len(encoding)) + encoding + body


def compact(name, state):
    return words(238, 2) + symbol(name) + words(NULL) + state + words(NULL)


@pytest.fixture
def read(tmp_path):
    def reading(content, **options):
        (tmp_path / "a.rds").write_bytes(content)
        return r.read_rds(tmp_path / "a.rds", **options)

    return reading


def test_a_mutated_file_is_read_or_refused():
    outcomes = Counter(outcome(mutated(seed)[1]) for seed in range(QUICK_MUTATIONS))
    assert outcomes.keys() == {"refused", "read", "predicted"}


@pytest.mark.parametrize("form", ["plain", "gzip", "bzip2", "xz", "ascii"])
def test_a_truncated_file_is_refused(form, read):
    content = originals()[f"r-4.2/objects-3-{form}.rds"][0]
    for size in (*range(10, len(content), 397), len(content) - 1):
        with pytest.raises(InputError, match=r"a\.rds: .*truncated"):
            read(content[:size])


@pytest.mark.parametrize("form", ["gzip", "bzip2", "xz"])
def test_a_changed_bit_fails_the_checksum(form, read):
    content = bytearray(originals()[f"r-4.2/objects-3-{form}.rds"][0])
    content[-6] ^= 4
    with pytest.raises(InputError, match="damaged"):
        read(content)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize(
    ("body", "message"),
    [
        (words(DOUBLES, 200_000_000), "truncated"),
        (words(DOUBLES, 2**31 - 1), "2,000,000,000 bytes"),
        (words(DOUBLES, -1, 2**20, 0), "2,000,000,000 bytes"),
        (words(DOUBLES, -5), "negative length"),
        (words(TEXTS, 40_000_000), "truncated"),
        (words(TEXTS, 2**31 - 1), "50,000,000 texts"),
        (words(TEXTS, 1, 9, 1_900_000_000), "truncated"),
        (words(LIST, 2**31 - 1), "3,000,000 objects"),
        (compact(b"compact_intseq", words(DOUBLES, 3) + struct.pack(">3d", 2e9, 1, 1)), "values in sequences"),
        (words(LIST, 1) * 200_000 + words(NULL), "10,000 levels of nesting"),
        (words(0x5FF), "refers to an object"),
        (words(NULL, 0), "bytes follow"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_claim_allocates_nothing(pack, body, message, read):
    content = pack(rds(body))
    read(rds(words(NULL)))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            read(content)
        assert tracemalloc.get_traced_memory()[1] < LITTLE_MEMORY
    finally:
        tracemalloc.stop()


def test_the_limit_on_size_counts_all_vectors_together(read, monkeypatch):
    monkeypatch.setattr(container, "MAX_UNPACKED_BYTES", 5_000_000)
    content = gzip.compress(rds(words(LIST, 9) + (words(DOUBLES, 100_000) + bytes(800_000)) * 9))
    with pytest.raises(InputError, match="5,000,000 bytes after decompression"):
        read(content)


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_a_small_file_that_unpacks_to_much_is_measured_before_it_is_kept(pack, read, monkeypatch):
    monkeypatch.setattr(container, "SUSPICIOUS_BYTES", 2_000_000)
    vector = pack(words(DOUBLES, 100_000) + bytes(800_000))  # packed streams may follow one another
    assert [len(each) for each in read(pack(rds(words(LIST, 5))) + vector * 5)] == [100_000] * 5
    monkeypatch.setattr(container, "MAX_UNPACKED_BYTES", 40_000_000)
    content = pack(rds(words(LIST, 60))) + vector * 60
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="40,000,000 bytes after decompression"):
            read(content)
        assert tracemalloc.get_traced_memory()[1] < 30_000_000
    finally:
        tracemalloc.stop()


def test_nesting_within_the_limit_is_read(read):
    value, depth = read(rds(words(LIST, 1) * (limits.MAX_NESTING - 1) + words(NULL))), 0
    while value is not None:
        value, depth = value[0], depth + 1
    assert depth == limits.MAX_NESTING - 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"a,b\n1,2\n", "not a file from R"),
        (b"\x28\xb5\x2f\xfd\0", "zstd"),
        (b"X\n" + words(4, 0, 0), "format 4"),
    ],
)
def test_another_kind_of_file_is_named(content, message, read):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_vector_of_a_packages_own_class_is_refused_by_name(read):
    with pytest.raises(NotPortedError, match="vroom_chr"):
        read(rds(compact(b"vroom_chr", words(NULL))))


def test_unmarked_text_is_in_the_encoding_that_the_file_or_the_user_names(read):
    body = words(TEXTS, 2) + text("долг".encode("cp1251")) + text("é".encode(), mark=8)
    assert list(read(rds(body, b"CP1251"))) == list(read(rds(body), encoding="cp1251")) == ["долг", "é"]
    with pytest.raises(InputError, match=r"not valid utf-8.*encoding="):
        read(rds(body))


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    st.lists(st.none() | st.text("\t\tÿa", max_size=10) | st.sampled_from(["a" * 2304, "\t" * 9]), min_size=1),
    st.integers(1, 200),
)
def test_texts_that_look_like_heads_are_read_in_bulk(tmp_path_factory, texts, repeats):
    path = tmp_path_factory.getbasetemp() / "texts.rds"
    body = b"".join(text(each if each is None else each.encode("latin-1"), mark=4) for each in texts) * repeats
    path.write_bytes(rds(words(LIST, 2, TEXTS, len(texts) * repeats) + body + words(TEXTS, 1) + text(b"end")))
    assert [list(each) for each in r.read_rds(path)] == [texts * repeats, ["end"]]


def test_a_factor_is_not_read_past_its_levels(read):
    attributes = words(0x402) + symbol(b"levels") + words(TEXTS, 1) + text(b"a")
    attributes += words(0x402) + symbol(b"class") + words(TEXTS, 1) + text(b"factor") + words(NULL)
    assert np.asarray(read(rds(words(0x30D, 1, 1) + attributes))).tolist() == ["a"]
    with pytest.raises(InputError, match="none of its levels"):
        read(rds(words(0x30D, 1, 2) + attributes))
