from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from rparity.cli.options import Logo, Narrative, NoReport, Organisation, Templates, Title
from rparity.cli.study_options import Data, Iterations, RVersion, Seed

MAX_JOBS = 512


class Forest(StrEnum):
    r = "r"
    sklearn = "sklearn"


def command(
    file: Annotated[
        Path | None, typer.Argument(metavar="[STUDY.toml]", help="By default, the bundled Titanic study.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to write. By default reports/<the study's name>.")
    ] = None,
    reference: Annotated[Path | None, typer.Option(metavar="DIR", help="R's run, from `rparity record`.")] = None,
    forest: Annotated[Forest, typer.Option(help="R's forest, draw for draw, or scikit-learn's.")] = Forest.r,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=MAX_JOBS, help="Workers. By default one for each core.")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to work on.")] = None,
    iterations: Iterations = None,
    seed: Seed = None,
    r_version: RVersion = None,
    data: Data = None,
    title: Title = None,
    organisation: Organisation = None,
    logo: Logo = None,
    templates: Templates = None,
    narrative: Narrative = None,
    no_report: NoReport = False,
) -> None:
    """Run a study, check it against R, and write its report."""
    from rparity.cli.finish import finish
    from rparity.cli.study_output import print_study, split_progress
    from rparity.study.bundled import TITANIC_STUDY
    from rparity.study.spec import load_study
    from rparity.workflows.publish import ReportOptions
    from rparity.workflows.run_study import RunOptions, run_study

    out = out or Path("reports", file.stem if file else "titanic")
    file = file or TITANIC_STUDY
    spec = load_study(file, data=data, iterations=iterations, seed=seed, r_version=r_version)
    options = RunOptions("sklearn" if forest is Forest.sklearn else "r", reference, jobs, scheduler)
    report = ReportOptions(title, organisation, logo, templates, render=not no_report, narrative=narrative)
    with split_progress(spec.split_count) as on_progress:
        published = run_study(file, spec, out, options, report, on_progress)
    print_study(published.results)
    finish(published)
