"""Real R runs the generated code on the very file, and must hold the same table to the last bit."""

import contextlib
import datetime
import json
import os
import random
import subprocess

import pytest
from oracle import FIXTURES, needs_r
from pandas.testing import assert_frame_equal
from tables.saved_forms import FORMS, frame_from_r, save, workbook

from rparity.errors import InputError
from rparity.tables.r_code import r_string, read_table_code
from rparity.tables.read import read_table

ODD_FILES = [
    'Долг,"a ""b"" \\c",`x`,😀\nда,1,TRUE,\\\nнет,nan,,"\\"""\n,-Inf,F,#\n',
    "height\tn\n5'10\"\t1\n6'\t2\n",
    ",mpg\nMazda,21\nFiat,32\n",
    "x\n1\n\n2\n",
    workbook([["number", "text"], [1.234, "2,5"]]),
    'Title "one\n\r\r\n"a\nb",c\r\r\n1,2\r\r\n3,4',
    workbook(
        [
            ["when", "mixed", "ok", "third"],
            [datetime.date(2024, 1, 5), 0.9167, True, 1 / 3],
            [datetime.datetime(2024, 1, 5, 13, 5, 7), "x", False, 1e-20],
            [datetime.time(9, 30), 1e15, None, "#N/A"],
        ]
    ),
]


def assert_r_reads_the_same(tables, folder, locale="C.UTF-8"):
    lines = [f"source({r_string(str(FIXTURES / 'write_json.R'))})", "options(warn = 2)"]
    for table in tables:
        lines += [read_table_code(table), "writeLines(to_json(data), useBytes = TRUE)"]
    (folder / "read.R").write_text("\n".join(lines), encoding="ascii")
    environment = {**os.environ, "LC_ALL": locale}
    done = subprocess.run(["Rscript", "read.R"], cwd=folder, env=environment, stdout=subprocess.PIPE, check=True)
    for table, line in zip(tables, done.stdout.splitlines(), strict=True):
        source = repr(table.path.read_bytes()[:200])
        assert_frame_equal(frame_from_r(json.loads(line)), table.frame, check_exact=True, obj=source.replace("{", ""))


@needs_r
@pytest.mark.parametrize("locale", ["C.UTF-8", "C"])
def test_r_reads_every_saved_form(locale, tmp_path):
    files = [*FORMS.values(), *((content, {}) for content in ODD_FILES)]
    tables = [
        read_table(save(tmp_path, content, f"file {number}.csv"), **options)
        for number, (content, options) in enumerate(files)
    ]
    assert_r_reads_the_same(tables, tmp_path, locale)


@needs_r
def test_r_reads_whatever_is_accepted(tmp_path):
    draw = random.Random(1)
    cells = ["", " ", "1", "2.5", '"3,25"', "NA", '"NA"', "a b", '" x"', ' "y" ', '""', '"p\nq"', "\\", "'", '4"', "T"]
    tables = []
    for number in range(600):
        separator, width = draw.choice(",;\t"), draw.randint(1, 3)
        rows = [separator.join(draw.choices(cells, k=width + (draw.random() < 0.1))) for _ in range(4)]
        content = draw.choice(["\n", "\r\n", "\r", "\n\n"]).join([separator.join("abc"[:width]), *rows])
        with contextlib.suppress(InputError):
            tables.append(read_table(save(tmp_path, content, f"{number}.csv")))
    assert len(tables) > 200
    assert_r_reads_the_same(tables, tmp_path)


def test_a_name_stays_inside_its_literal():
    assert r_string('a"); q("\\\nя😀') == r'"a\"); q(\"\\\n\u{044f}\U{1f600}"'
