"""What `run` prints: its progress, the table, and the check against R."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Column, Table

from rparity.cli.parity_output import print_divergence, print_parity_verdict
from rparity.results.document import Results
from rparity.results.study import Headline, Study


@contextmanager
def split_progress(splits: int) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, from the first report of progress. A log gets a line for each tenth."""
    console = Console(stderr=True)
    columns = ("Splits", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(elapsed_when_finished=True))
    bar = Progress(*columns, console=console, auto_refresh=False)
    task = bar.add_task("", total=splits)

    def show(done: int) -> None:
        before = bar.tasks[0].completed
        bar.update(task, completed=done, refresh=console.is_terminal)
        if console.is_terminal:
            bar.start()
        elif not before or 10 * done // splits > 10 * before // splits:
            console.print(bar.get_renderable())

    try:
        yield show
    except KeyboardInterrupt:
        print("\nInterrupted. The same command goes on from the splits that are done.", file=sys.stderr)
        raise
    finally:
        if console.is_terminal:
            bar.stop()


def print_study(results: Results) -> None:
    assert results.study is not None
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(_table(results.study))
    for finding in results.findings:
        console.print(f"Finding ({finding.severity}): {finding.title}", soft_wrap=True)
        if finding.id == "unchecked":
            console.print(f"  {finding.detail}", soft_wrap=True)
    console.print()
    if results.first_divergence:
        print_divergence(results.first_divergence, console)
    if results.parity:
        if results.equivalences:
            console.print("Apart from scikit-learn's forest:")
        print_parity_verdict(results.parity, console)
    for name, test in results.equivalences.items():
        outcome = "passes" if test.equivalent else "fails"
        console.print(
            f"The equivalence test of {name} {outcome}: scikit-learn's mean Gini minus R's is "
            f"{test.difference:+.4f}, and the margin is {test.margin:g}.",
            soft_wrap=True,
        )
    console.print(f"Verdict: {results.verdict}", style="bold")


def _table(study: Study) -> Table:
    has_r = study.models[0].r is not None
    headings = ["Gini", "% of best", *(["R: Gini", "R: % of best"] if has_r else [])]
    figures = [Column(heading, justify="right", no_wrap=True) for heading in headings]
    table = Table(Column("Model", overflow="fold"), *figures, box=box.SIMPLE_HEAD, pad_edge=False)
    for model in study.models:
        table.add_row(model.name, *_figures(model.python), *(_figures(model.r) if model.r else ()))
    return table


def _figures(headline: Headline) -> tuple[str, str]:
    return f"{headline.gini:.3f}", f"{headline.percent_of_best:.1f}"
