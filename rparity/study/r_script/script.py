"""The whole script: its steps in order, and the few functions with which it notes their values."""

import textwrap
from dataclasses import dataclass

from rparity.study import values
from rparity.study.checksum import MODULUS
from rparity.study.kinds.base import library
from rparity.study.prepare import Prepared
from rparity.study.r_script.data_steps import data_steps
from rparity.study.r_script.loop_steps import draw_step, loop_steps
from rparity.study.r_script.spelling import ScriptStep, literal
from rparity.study.spec import StudySpec
from rparity.study.tolerances import GINI

HELPERS = f"""\
# `rparity record` supplies checkpoint(), which stores a value. Run by hand, the script only prints.
if (!exists("checkpoint")) checkpoint <- function(name, value) invisible(value)
noted <- list()
note <- function(name, row) noted[[name]][i] <<- list(row)
by_split <- function(name) {{
  columns <- unique(unlist(lapply(noted[[name]], names)))
  cells <- lapply(columns, function(column) vapply(noted[[name]], function(row) as.numeric(row[column]), 0))
  data.frame(setNames(cells, columns), check.names = FALSE)
}}
checksum <- function(counts) sum((round(counts) %% {MODULUS} * seq_along(counts)) %% {MODULUS}, na.rm = TRUE)
generator_words <- function() ifelse(is.na(.Random.seed), 2^31, .Random.seed %% 2^32)[-1]"""
LOOP = "states <- NULL"
OWN_PRODUCT = """\
# A tuned BLAS gives equal rows scores that differ in their last bits, which parts their ties.
options(matprod = "internal")"""


@dataclass(frozen=True)
class Script:
    text: str
    steps: list[ScriptStep]

    @property
    def loop_line(self) -> int:
        return self.text.count("\n", 0, self.text.index(f"\n{LOOP}")) + 2


def write_script(data: Prepared, stretch_length: int) -> Script:
    """The generator's whole state is stored after the first iteration, the last, and every `stretch_length`."""
    spec = data.spec
    before = [*data_steps(data), _seed(spec)]
    loop = [*loop_steps(data), _generator(spec, stretch_length)]
    after = _summaries(spec)
    by_split = [name for step in loop for name in step.notes if not values.is_first_scores(name)]
    body = [_spelt(step, in_loop=True) for step in loop]
    if spec.split.per_iteration == 1:
        code = _block(f"for (i in seq_len({spec.iterations}))", [*_next_stream(spec), *body])
    else:
        loop.insert(0, draw_step(data))
        inner = [*_next_stream(spec), _spelt(loop[0]), _block("for (rows in splits)", ["i <- i + 1", *body])]
        code = "i <- 0\n" + _block(f"for (iteration in seq_len({spec.iterations}))", inner)
    parts = [
        _header(data),
        HELPERS,
        *(_spelt(step) for step in before),
        f"{LOOP}\n{code}",
        "\n".join(f"checkpoint({literal(name)}, by_split({literal(name)}))" for name in by_split),
        _spelt(after),
    ]
    return Script("\n\n".join(parts) + "\n", [*before, *loop, after])


def _block(head: str, body: list[str]) -> str:
    inside = textwrap.indent("\n\n".join(body), "  ")
    return f"{head} {{\n{inside}\n}}"


def note_call(name: str) -> str:
    """How the line that notes a value begins, but for the function's name."""
    return f"({literal(name)}, "


def _spelt(step: ScriptStep, in_loop: bool = False) -> str:
    def noting(name: str) -> str:
        if not in_loop:
            return "checkpoint"
        return "if (i == 1) checkpoint" if values.is_first_scores(name) else "note"

    notes = [f"{noting(name)}{note_call(name)}{code})" for name, code in step.notes.items()]
    return "\n".join([f"# {step.name}", step.code, *notes])


def _header(data: Prepared) -> str:
    spec = data.spec
    lines = [
        f"# The study {literal(spec.title)}, written by rparity.",
        f"# Run it with Rscript, in a UTF-8 locale, in the folder that holds {literal(data.table.path.name)}.",
        *map(library, ("pROC", *spec.split.r_packages)),
        *dict.fromkeys(code for model in spec.models for code in model.r_code(data.dataset).setup),
        OWN_PRODUCT,
    ]
    if spec.r_version == "4":
        lines.append('if (getRversion() < "3.6") stop("r_version 4 needs R 3.6 or later. Give --rscript.")')
    return "\n".join(lines)


def _seed(spec: StudySpec) -> ScriptStep:
    independent = spec.streams == "independent"
    lines = [
        'if (getRversion() >= "3.6") suppressWarnings(RNGkind(sample.kind = "Rounding"))' * (spec.r_version == "3.3"),
        'RNGkind("L\'Ecuyer-CMRG")' * independent,
        f"set.seed({spec.seed})",
        "stream <- .Random.seed" * independent,
    ]
    return ScriptStep("Set the seed", "\n".join(filter(None, lines)), "rparity.study.seed")


def _next_stream(spec: StudySpec) -> list[str]:
    code = 'assign(".Random.seed", stream, envir = globalenv())\nstream <- parallel::nextRNGStream(stream)'
    return [f"# Each iteration has a stream of its own\n{code}"] if spec.streams == "independent" else []


def _generator(spec: StudySpec, stretch_length: int) -> ScriptStep:
    each = spec.split.per_iteration
    counter = "i" if each == 1 else "iteration"
    due = f"{counter} == 1 || {counter} %% {stretch_length} == 0 || {counter} == {spec.iterations}"
    code = f"""\
if ({due if each == 1 else f"i %% {each} == 0 && ({due})"}) {{
  states <- rbind(states, c({counter}, generator_words()))
  message("Split ", i, " of {spec.split_count}")
}}"""
    notes = {values.GENERATOR: "c(checksum = checksum(generator_words()))"}
    return ScriptStep("Note the generator's state", code, "rparity.study.loop", notes)


def _summaries(spec: StudySpec) -> ScriptStep:
    code = f"""\
models <- {literal([model.name for model in spec.models])}
ginis <- sapply(models, function(model) by_split(paste0(model, ".gini"))$gini, simplify = FALSE)
boxes <- lapply(ginis, function(gini) with(boxplot.stats(gini), c(stats, length(out))))
means <- unname(sapply(ginis, mean))
final <- data.frame(model = models, gini = means, percent_of_best = 100 * means / max(means),
                    stringsAsFactors = FALSE)
print(final)"""
    notes = {values.STATES: "states", values.BOXPLOT: "data.frame(boxes, check.names = FALSE)", values.TABLE: "final"}
    return ScriptStep(
        "Summarise the Ginis", code, "rparity.study.summarise", notes, {values.BOXPLOT: GINI, values.TABLE: GINI}
    )
