"""Ways in which a report's pages get changed."""

from oracle import FIXTURES
from pypdf import PdfWriter
from pypdf.annotations import FreeText
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject, NumberObject, RectangleObject

FIRST_RELEASE = FIXTURES / "released/format-1/report.pdf"


def altered(report, folder, change, page=1, appended=False):
    """A changed copy: saved anew, or with the change appended, as a viewer does to keep a signature."""
    writer = PdfWriter(report, incremental=True) if appended else PdfWriter(clone_from=report)
    change(writer, writer.pages[page])
    writer.write(folder / "altered.pdf")
    return folder / "altered.pdf"


def paint_over(writer, page):
    painted = DecodedStreamObject()
    painted.set_data(page.get_contents().get_data() + b"\n1 g 50 100 300 40 re f")
    page.replace_contents(painted)


def annotate(writer, page):
    writer.add_annotation(page, FreeText(text="Approved", rect=(50, 700, 200, 740)))


def crop(writer, page):
    page.cropbox = RectangleObject((0, 0, 595, 400))


def hide_the_text(writer, page):
    page["/Resources"]["/ExtGState"]["/a1.0"][NameObject("/ca")] = NumberObject(0)


def add_layers(writer, page):
    writer.root_object[NameObject("/OCProperties")] = DictionaryObject()
