"""The typefaces. They come with Python packages, so a report does not depend on a machine's own fonts."""

from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import matplotlib

SANS = "Source Sans Pro"
SERIF = "Source Serif Pro"
FALLBACK = "DejaVu Sans"


class Face(NamedTuple):
    family: str
    weight: int
    path: Path


_SANS = Path(str(files("font_source_sans_pro")), "files")
_SERIF = Path(str(files("font_source_serif_pro")), "files")
_DEJAVU = Path(matplotlib.get_data_path(), "fonts", "ttf")

FACES = (
    Face(SANS, 400, _SANS / "SourceSansPro-Regular.ttf"),
    Face(SANS, 600, _SANS / "SourceSansPro-Semibold.ttf"),
    Face(SERIF, 400, _SERIF / "SourceSerifPro-Regular.ttf"),
    Face(SERIF, 600, _SERIF / "SourceSerifPro-Semibold.ttf"),
    Face(FALLBACK, 400, _DEJAVU / "DejaVuSans.ttf"),
    Face("DejaVu Sans Mono", 400, _DEJAVU / "DejaVuSansMono.ttf"),
)
