from pathlib import Path
from typing import Annotated

import typer

from rparity.cli.finish import FAILED


def command(report: Annotated[Path, typer.Argument(metavar="REPORT.pdf", help="A report that rparity wrote.")]) -> None:
    """Check a report's attached evidence against its hashes and its verdict."""
    from rparity.report.formats import printable
    from rparity.workflows.verify import verify

    verification = verify(report)
    for check in verification.checks:
        print(printable(f"FAILED  {check.claim}: {check.fault}" if check.fault else f"ok      {check.claim}"))
    if not (verification.holds and verification.evidence):
        print("Not verified: do not rely on this report.")
        raise typer.Exit(FAILED)
    results = verification.evidence.results
    print(f"Verified: run {results.run_id}, whose verdict is {results.verdict}.")
    print("This shows that the report is consistent with its evidence. It is not a digital signature.")
