from pathlib import Path
from typing import Annotated

import typer

from rparity.cli.options import Logo, NoReport, Organisation, Templates, Title
from rparity.cli.reading_options import Decimal, Encoding, Missing, Separator


def command(
    file: Annotated[Path, typer.Argument(metavar="SCORES", help="A table of outcomes and scores.")],
    target: Annotated[str, typer.Option(metavar="COLUMN", help="The outcome, with two values.")],
    score: Annotated[list[str], typer.Option(metavar="COLUMN", help="A model's scores. Repeats.")],
    sample: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Sorts the rows into samples, such as train and test.")
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="VALUE", help="The sample that the others are compared with.")
    ] = None,
    event: Annotated[
        str | None, typer.Option(metavar="VALUE", help="The outcome predicted. By default the one sorted last.")
    ] = None,
    lower_is_event: Annotated[
        bool, typer.Option("--lower-is-event", help="A lower score means the event, as with scorecard points.")
    ] = False,
    lower_is_event_for: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="The same, for one score alone. Repeats.")
    ] = None,
    no_calibration: Annotated[
        bool, typer.Option("--no-calibration", help="Scores between 0 and 1 are not probabilities.")
    ] = False,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write.")] = Path("reports/validation"),
    separator: Separator = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    missing: Missing = None,
    title: Title = None,
    organisation: Organisation = None,
    logo: Logo = None,
    templates: Templates = None,
    no_report: NoReport = False,
) -> None:
    """Validate any model from its scores: discrimination, calibration and stability."""
    from rparity.cli.finish import finish
    from rparity.cli.validation_output import announce, print_validation
    from rparity.tables.options import ReadOptions
    from rparity.workflows.publish import ReportOptions
    from rparity.workflows.validate.request import Request
    from rparity.workflows.validate.run import validate

    request = Request(
        file=file,
        target=target,
        scores=score,
        sample=sample,
        baseline=baseline,
        event=event,
        lower_is_event=score if lower_is_event else lower_is_event_for or [],
        calibrate=not no_calibration,
        reading=ReadOptions(separator, decimal, encoding, missing),
    )
    options = ReportOptions(title, organisation, logo, templates, render=not no_report)
    published = validate(request, out, options, announce)
    print_validation(published.results)
    finish(published)
