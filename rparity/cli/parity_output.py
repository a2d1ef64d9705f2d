"""Parity in the terminal: the first divergence, then each value, then what is not covered."""

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from rparity.parity.findings import NO_CAUSE, NO_CAUSE_MEND, NOTHING_COMPARED, NOTHING_COMPARED_MEND, headline
from rparity.results.parity import ComparedValue, FirstDivergence, Parity

STYLES = {"exact": "green", "within tolerance": "green", "accepted": "yellow", "different": "bold red"}
MAX_VALUES = 40
MAX_NOT_COVERED = 12


def print_parity(parity: Parity, first: FirstDivergence | None, console: Console | None = None) -> None:
    console = console or Console()
    if first:
        print_divergence(first, console)
    if parity.values:
        console.print(_values_table(parity.values))
    for value in parity.values:
        if value.diagnosis and not (first and value.name == first.name):
            _say(
                console,
                f"`{value.name}` differs on its own account: {value.diagnosis.cause}. {value.diagnosis.evidence}",
            )
        if value.rating == "accepted":
            _say(console, f"`{value.name}` is accepted: {value.accepted_reason}")
    for side, owner in (("r", "R"), ("python", "Python")):
        names = list(dict.fromkeys(gap.name for gap in parity.not_covered if gap.side == side))
        if names:
            more = f" and {len(names) - MAX_NOT_COVERED:,} more" if len(names) > MAX_NOT_COVERED else ""
            _say(console, f"Not covered in {owner}: {', '.join(names[:MAX_NOT_COVERED])}{more}.")
    print_parity_verdict(parity, console)


def print_parity_verdict(parity: Parity, console: Console) -> None:
    _say(console, _verdict(parity), "bold green" if parity.derived_verdict() == "pass" else "bold red")


def _plain(text: str, style: str = "") -> Text:
    """Users' names and labels are neither markup nor terminal codes."""
    return Text("".join(c if c.isprintable() else repr(c)[1:-1] for c in text), style)


def _say(console: Console, text: str, style: str = "") -> None:
    # A file or a pipe gets whole lines, which can be searched.
    console.print(_plain(text, style), soft_wrap=not console.is_terminal)


def print_divergence(first: FirstDivergence, console: Console) -> None:
    _say(console, headline(first), "bold")
    grid = Table.grid(padding=(0, 2))
    for _ in range(2):
        grid.add_column(overflow="fold")
    for label, text in (
        ("cell", first.cell.path),
        ("R", first.cell.r),
        ("Python", first.cell.python),
        (str(first.r_source), first.r_source.code),
        (str(first.python_source), first.python_source.code),
    ):
        grid.add_row(_plain(label, "dim"), _plain(text))
    console.print(Padding(grid, (1, 2), expand=False))
    _say(console, f"Cause: {first.cause}. {first.evidence}" if first.cause else NO_CAUSE)
    _say(console, f"To mend it: {first.mend or NO_CAUSE_MEND}")


def _values_table(values: list[ComparedValue]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for title in ("value", "R line", "cells", "differ", "worst difference", "rating"):
        table.add_column(title, justify="left" if title in ("value", "rating") else "right", overflow="fold")
    shown = {id(value) for value in sorted(values, key=lambda value: value.rating != "different")[:MAX_VALUES]}
    for value in (value for value in values if id(value) in shown):
        worst = "" if value.worst_difference is None else f"{value.worst_difference:.2g}"
        counts = (f"{value.cells:,}", f"{value.differing_cells:,}") if value.cells else ("", "")
        table.add_row(
            _plain(value.name), str(value.r_source.line or ""), *counts, worst, Text(value.rating, STYLES[value.rating])
        )
    if len(values) > MAX_VALUES:
        table.add_row(f"and {len(values) - MAX_VALUES:,} more")
    return table


def _verdict(parity: Parity) -> str:
    values, different = len(parity.values), len(parity.rated("different"))
    caught = sum(error.caught for error in parity.planted_errors)
    planted = f"{caught} of {len(parity.planted_errors)} planted errors were caught"
    if different:
        return f"Parity fails: {different:,} of {values:,} values {'differs' if different == 1 else 'differ'}."
    if not parity.cells:
        return f"Parity fails. {NOTHING_COMPARED} {NOTHING_COMPARED_MEND}"
    if parity.derived_verdict() == "fail":
        return f"Parity fails: only {planted}."
    return f"Parity holds: {parity.cells:,} cells in {values:,} values were compared, and {planted}."
