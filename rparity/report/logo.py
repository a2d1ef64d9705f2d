"""A logo file as the data URI that results.json holds."""

import base64
import io
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image, ImageOps

from rparity.errors import InputError

MAX_LOGO_BYTES = 5_000_000
# The logo is printed at most 60 by 16 mm, where this is 400 dots an inch.
LOGO_PIXELS = (945, 252)
SVG_ROOT = "{http://www.w3.org/2000/svg}svg"


def data_uri(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def read_logo(path: Path) -> str:
    if not path.is_file():
        raise InputError(f"--logo {path}: no such file.")
    if path.stat().st_size > MAX_LOGO_BYTES:
        raise InputError(f"--logo {path} is larger than the limit of {MAX_LOGO_BYTES:,} bytes.")
    try:
        return _vector(path) if path.suffix.lower() == ".svg" else _raster(path)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"--logo {path} cannot be read as a PNG, JPEG or SVG image: {error}") from error


def _vector(path: Path) -> str:
    content = path.read_bytes()
    if ElementTree.fromstring(content).tag != SVG_ROOT:
        raise ValueError("its root is not an SVG element")
    return data_uri("image/svg+xml", content)


def _raster(path: Path) -> str:
    """Always an RGB PNG, as PDF/A allows no CMYK image in an sRGB document."""
    with Image.open(path, formats=["PNG", "JPEG"]) as original:
        image = ImageOps.exif_transpose(original).convert("RGBA")
    image.thumbnail(LOGO_PIXELS)
    png = io.BytesIO()
    image.save(png, "PNG", icc_profile=None)
    return data_uri("image/png", png.getvalue())
