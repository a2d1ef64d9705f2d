"""results.json as one HTML file, through our templates or the user's."""

import re
import traceback
from pathlib import Path

from jinja2 import ChoiceLoader, FileSystemLoader, PrefixLoader, StrictUndefined, TemplateSyntaxError
from jinja2.sandbox import SandboxedEnvironment

from rparity.errors import InputError, suggestion
from rparity.report.evidence import Evidence
from rparity.report.figures.catalogue import FIGURES
from rparity.report.formats import FILTERS, printable
from rparity.report.markdown import first_paragraph, markdown
from rparity.results.rates import MIN_ROWS_FOR_PSI

OUR_TEMPLATES = Path(__file__).with_name("templates")
MAIN_TEMPLATE = "report.html"


def render_html(evidence: Evidence, templates: Path | None = None) -> str:
    """A file in `templates` replaces ours of the same name."""
    if templates:
        check_templates(templates)
    try:
        page = _environment(templates).get_template(MAIN_TEMPLATE)
        html = page.render(results=evidence.results, evidence=evidence, figures=FIGURES)
    except Exception as error:
        if templates and (place := _place_in(templates, error)):
            raise InputError(f"{place}: {type(error).__name__}: {error}") from error
        raise
    return printable(re.sub(r"\n\s*\n", "\n", html))


def check_templates(templates: Path) -> None:
    if not templates.is_dir():
        raise InputError(f"--templates {templates}: no such folder.")
    ours = FileSystemLoader(OUR_TEMPLATES).list_templates()
    replaced = [name for name in ours if (templates / name).is_file()]
    if not replaced:
        hint = next(filter(None, (suggestion(path.name, ours) for path in sorted(templates.iterdir()))), "")
        raise InputError(f"--templates {templates} replaces none of the templates.{hint} They are: {', '.join(ours)}.")
    environment = _environment(templates)
    for name in replaced:
        try:
            environment.get_template(name)
        except TemplateSyntaxError as error:
            raise InputError(f"{templates / name} line {error.lineno}: {error.message}") from error
        except UnicodeDecodeError as error:
            raise InputError(f"{templates / name} is not UTF-8 text. Save it as UTF-8.") from error


def _environment(templates: Path | None) -> SandboxedEnvironment:
    ours = FileSystemLoader(OUR_TEMPLATES)
    theirs = [FileSystemLoader(templates.resolve(), encoding="utf-8-sig")] if templates else []
    environment = SandboxedEnvironment(
        # The prefix lets a replacement extend or include the template that it replaces.
        loader=ChoiceLoader([*theirs, ours, PrefixLoader({"rparity": ours})]),
        extensions=["jinja2.ext.do"],
        autoescape=True,
        undefined=StrictUndefined,
        lstrip_blocks=True,
    )
    environment.filters.update(FILTERS, markdown=markdown, first_paragraph=first_paragraph)
    environment.globals["MIN_ROWS_FOR_PSI"] = MIN_ROWS_FOR_PSI
    return environment


def _place_in(templates: Path, error: Exception) -> str | None:
    """The innermost line of the user's templates that the error passed through, if any."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if Path(frame.filename).is_relative_to(templates.resolve()):
            return f"{frame.filename} line {frame.lineno}"
    return None
