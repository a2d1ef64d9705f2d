from pathlib import Path
from typing import Annotated

import typer

from rparity.cli.options import Logo, Narrative, NoReport, Organisation, Templates, Title


def command(
    study: Annotated[
        Path | None, typer.Argument(metavar="[STUDY.toml]", help="By default the bundled Titanic study.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write.")] = Path("reports/robustness"),
    splits: Annotated[int, typer.Option(metavar="N", min=4, max=1000, help="Splits behind each point.")] = 50,
    seed: Annotated[int | None, typer.Option(metavar="S", help="In place of the study's seed.")] = None,
    jobs: Annotated[int | None, typer.Option(metavar="N", min=1, help="Workers. By default one a core.")] = None,
    title: Title = None,
    organisation: Organisation = None,
    logo: Logo = None,
    templates: Templates = None,
    narrative: Narrative = None,
    no_report: NoReport = False,
) -> None:
    """Test the claims made for unit weights on a study's data: few rows, spoiled rows and overfitting."""
    from rich.console import Console
    from rich.progress import Progress

    from rparity.cli.finish import finish
    from rparity.cli.validation_output import print_robustness
    from rparity.study.bundled import TITANIC_STUDY
    from rparity.study.spec import load_study
    from rparity.workflows.publish import ReportOptions
    from rparity.workflows.robustness.run import robustness

    study = study or TITANIC_STUDY
    spec = load_study(study, seed=seed)
    options = ReportOptions(title, organisation, logo, templates, render=not no_report, narrative=narrative)
    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as progress:
        task = progress.add_task("Splits", total=splits)
        published = robustness(
            study, spec, splits, jobs, out, options, lambda: progress.update(task, advance=1, refresh=True)
        )
    print_robustness(published.results)
    finish(published)
