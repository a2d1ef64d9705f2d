"""`rparity record` for a study: write its R script, run it in real R, and store the reference."""

from pathlib import Path
from tempfile import TemporaryDirectory

from rparity.parity.recording import record_script
from rparity.parity.reference import SCRIPT, Reference
from rparity.study.models import build_models
from rparity.study.prepare import prepare
from rparity.study.r_script.script import write_script
from rparity.study.run import run_split
from rparity.study.spec import StudySpec
from rparity.study.split import first_generator
from rparity.workflows.studies.identity import Identity
from rparity.workflows.studies.stretch import stretch_length


def record_study(
    spec: StudySpec, out: Path, rscript: Path | None = None, time_limit: float | None = None
) -> Reference:
    data = prepare(spec)
    # A study that cannot run is refused in our words, and before R can hang on it.
    run_split(data, build_models(data), 1, first_generator(spec))
    length = stretch_length(spec.iterations)
    with TemporaryDirectory(prefix="rparity-") as folder:
        script = Path(folder, SCRIPT)
        script.write_text(write_script(data, length).text, encoding="utf-8", newline="\n")
        return record_script(
            script,
            out,
            rscript=rscript,
            checkpoints_only=True,
            cwd=data.table.path.parent,
            study=Identity.of(data, length).model_dump(mode="json"),
            time_limit=time_limit,
            show_output=True,
        )
