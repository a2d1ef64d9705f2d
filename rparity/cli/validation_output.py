"""What `validate` and `robustness` print."""

import sys

from rich import box
from rich.console import Console
from rich.table import Column, Table

from rparity.results.document import Results


def announce(step: str) -> None:
    print(step, file=sys.stderr)


def print_validation(results: Results) -> None:
    data = results.scored_data
    assert data is not None
    console = _plain_console()
    console.print(f"The event is {data.target} = {data.event}.")
    names = [Column(heading, overflow="fold") for heading in ("Score", "Sample")]
    figures = [Column(name, justify="right") for name in ("Rows", "AUC", "95% interval", "Gini", "KS", "Brier")]
    table = Table(*names, *figures, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for name, model in results.models.items():
        for sample in model.samples:
            table.add_row(
                name,
                sample.name,
                f"{sample.rows:,}",
                f"{sample.auc:.4f}",
                "{:.3f}–{:.3f}".format(*sample.auc_ci) if sample.auc_ci else "",
                f"{sample.gini:.4f}",
                f"{sample.ks:.4f}",
                f"{sample.calibration.brier:.4f}" if sample.calibration else "",
            )
    console.print(table)
    lights = Table("Test", "Light", Column("Reading", overflow="fold"), box=box.SIMPLE_HEAD, pad_edge=False)
    for light in results.lights:
        lights.add_row(light.name, light.colour or "not tested", light.reading)
    console.print(lights)
    _print_findings(console, results)
    if previous := results.previous:
        for label, findings in (("Closed", previous.closed), ("Not retested", previous.not_retested)):
            for finding in findings:
                console.print(f"{label}: {finding.title}")
    console.print(f"Model tests: {results.light}.", style="bold")


def print_robustness(results: Results) -> None:
    assert results.robustness is not None
    console = _plain_console()
    for claim in results.robustness.claims:
        console.print(f"{claim.outcome.capitalize()}: {claim.claim}", style="bold")
        console.print(f"{claim.evidence}\n")
    _print_findings(console, results)


def _print_findings(console: Console, results: Results) -> None:
    for finding in results.findings:
        status = f", {finding.status}" if finding.status else ""
        console.print(f"Finding ({finding.severity}{status}): {finding.title} [{finding.id}]", style="bold")
        console.print(f"{finding.detail} {finding.remedy}\n")
    for id in results.unused_responses:
        announce(f"The narrative answers {id!r}, which this run did not raise.")


def _plain_console() -> Console:
    """Names from the user's file are text, never markup."""
    return Console(markup=False, emoji=False, highlight=False)
