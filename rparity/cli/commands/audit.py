import sys
from pathlib import Path
from typing import Annotated

import typer

from rparity.cli.options import Logo, NoReport, Organisation, Templates, Title

DAY = 86_400


def command(
    r: Annotated[Path, typer.Argument(metavar="SCRIPT.R|REFERENCE", help="The R script, or its reference.")],
    port: Annotated[Path, typer.Argument(metavar="PORT.py", help="The Python script.")],
    python: Annotated[str | None, typer.Option(metavar="PATH", help="The Python that runs the port.")] = None,
    rscript: Annotated[str | None, typer.Option(metavar="PATH", help="The Rscript that runs R.")] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write.")] = Path("reports/audit"),
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Renames, tolerances, keys and accepted differences.")
    ] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write JUnit XML.")] = None,
    timeout: Annotated[
        int, typer.Option(metavar="SECONDS", min=1, max=30 * DAY, help="The time limit of each script.")
    ] = 1800,
    title: Title = None,
    organisation: Organisation = None,
    logo: Logo = None,
    templates: Templates = None,
    no_report: NoReport = False,
) -> None:
    """Run an R script and its Python port, and name the first difference and its cause."""
    from rparity.cli.finish import finish
    from rparity.cli.parity_output import print_parity
    from rparity.workflows.audit import Audit, run_audit
    from rparity.workflows.publish import ReportOptions

    audit = Audit(r, port, config=config, python=python, rscript=rscript, time_limit=timeout, junit=junit)
    options = ReportOptions(title, organisation, logo, templates, render=not no_report)
    published = run_audit(audit, out, options, lambda step: print(step, file=sys.stderr))
    assert published.results.parity is not None
    print_parity(published.results.parity, published.results.first_divergence)
    finish(published)
