import base64
import io

import pytest
from PIL import Image

from rparity.errors import InputError
from rparity.report.logo import MAX_LOGO_BYTES, read_logo


def test_a_large_cmyk_photograph_becomes_a_small_rgb_png(tmp_path):
    Image.new("CMYK", (3000, 1000)).save(tmp_path / "logo.JPG")
    heading, _, content = read_logo(tmp_path / "logo.JPG").partition(",")
    image = Image.open(io.BytesIO(base64.b64decode(content)))
    assert (heading, image.mode, image.size) == ("data:image/png;base64", "RGBA", (756, 252))


def test_an_svg_stays_a_vector(tmp_path):
    (tmp_path / "logo.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 1"/>')
    assert read_logo(tmp_path / "logo.svg").startswith("data:image/svg+xml;base64,")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("logo.png", b"not an image", "cannot be read as a PNG, JPEG or SVG"),
        ("logo.svg", b"<svg", "cannot be read as a PNG, JPEG or SVG"),
        ("logo.svg", b"<html/>", "not an SVG element"),
        ("logo.png", bytes(MAX_LOGO_BYTES + 1), "larger than the limit"),
    ],
    ids=["text", "cut short", "other XML", "too large"],
)
def test_what_is_no_logo_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_logo(tmp_path / name)
