import io

from made_up_results import TWELVE_NAMES, study_results
from PIL import Image

from rparity.report.figures.boxplot import boxplot, boxplot_png

RED, GREEN, ROYALBLUE2, BROWN = (255, 0, 0), (0, 255, 0), (67, 110, 238), (165, 42, 42)


def test_the_png_has_the_size_and_colours_of_the_script():
    image = Image.open(io.BytesIO(boxplot_png(study_results("abcd").study))).convert("RGB")
    pixels = [image.getpixel((x, y)) for x in range(image.width) for y in range(image.height)]
    assert image.size == (400, 700)
    assert sorted([BROWN, GREEN, RED, ROYALBLUE2], key=pixels.index) == [RED, GREEN, ROYALBLUE2, BROWN]


def test_the_png_widens_for_twelve_long_names():
    assert Image.open(io.BytesIO(boxplot_png(study_results(TWELVE_NAMES).study))).size == (960, 700)


def test_boxes_are_drawn_from_the_stored_hinges_on_a_scale_of_0_to_1():
    study = study_results().study
    (axes,) = boxplot.__wrapped__(study).axes
    for patch, model in zip(axes.patches, study.models, strict=True):
        assert set(patch.get_path().vertices[:, 0]) == {model.box.lower_hinge, model.box.upper_hinge}
    assert [round(end, 1) for end in axes.get_xlim()] == [0, 1]


def test_a_negative_gini_is_not_cut_off():
    study = study_results().study
    study.models[0].box.outliers.append(-0.3)
    assert boxplot.__wrapped__(study).axes[0].get_xlim()[0] < -0.3
