import hashlib
import io
import re

import pytest
from made_up_results import AWKWARD_NAMES, TWELVE_NAMES, audit_results, finding, pages, study_results
from PIL import Image
from pypdf import PdfReader

from rparity.report.evidence import Evidence
from rparity.report.html import render_html
from rparity.report.pdf import render_pdf

SECTIONS = [
    "Scope and acceptance criteria",
    "Data reconciliation",
    "From R to Python",
    "Parity step by step",
    "Discrimination",
    "Calibration",
    "Stability",
    "Proof that the check can fail",
    "Findings",
    "Provenance",
    "Sign-off",
]


@pytest.fixture(scope="module")
def evidence():
    """The most crowded first page that the limits allow for."""
    findings = [finding(f"Finding {n} " + "with a long title " * 12) for n in range(12)]
    crowded = {"findings": findings, "title": "A long title " * 15, "organisation": "Example Bank"}
    return Evidence.seal(study_results(TWELVE_NAMES).model_copy(update=crowded))


@pytest.fixture(scope="module")
def pdf(evidence):
    return render_pdf(render_html(evidence), evidence)


@pytest.fixture(scope="module")
def reader(pdf):
    return PdfReader(io.BytesIO(pdf))


@pytest.fixture(scope="module")
def texts(pdf):
    return pages(pdf)


def test_the_first_page_stands_alone(texts, evidence):
    for fact in ("Pass: Python gives R’s results", evidence.results.run_id, "2025-03-04", "Example Bank"):
        assert fact in texts[0]
    assert "<b> 0.611 0.611 88.8 88.8" in texts[0]
    assert "F1 Medium Finding 0" in texts[0]
    assert "Contents" in texts[1]
    assert "most severe" not in texts[1]


def test_every_page_is_numbered_and_stamped(texts, evidence):
    for number, text in enumerate(texts, start=1):
        assert f"Page {number} of {len(texts)}" in text
        assert f"Run {evidence.results.run_id} · verdict: pass" in text


def test_contents_and_bookmarks_lead_to_each_section(reader, texts):
    bookmarks = {
        mark.title: reader.get_destination_page_number(mark) for mark in reader.outline if isinstance(mark, dict)
    }
    for number, section in enumerate(SECTIONS, start=1):
        page = bookmarks[f"{number} {section}"]
        assert section in texts[page]
        assert re.search(rf"{section}[ .]+{page + 1}\b", texts[1])


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_names_print_as_typed_in_tables_and_figures(texts, name):
    (figure_page,) = (text for text in texts if "ROC curves." in text)
    assert name in texts[0]
    assert "".join(name.split()) in "".join(figure_page.split())


def test_it_declares_pdf_a_3b_and_embeds_its_fonts(reader):
    metadata = reader.root_object["/Metadata"].get_data().decode()
    assert re.search(r'pdfaid:part="3"', metadata)
    assert re.search(r'pdfaid:conformance="B"', metadata)
    assert "/OutputIntents" in reader.root_object
    for font in reader.pages[0]["/Resources"]["/Font"].values():
        assert "/FontFile2" in font["/DescendantFonts"][0]["/FontDescriptor"]


def test_figures_are_vectors(pdf):
    assert b"/Image" not in pdf


def test_the_evidence_is_attached_and_its_hash_printed(reader, texts, evidence):
    digest = hashlib.sha256(evidence.content).hexdigest()
    assert reader.attachments["results.json"] == [evidence.content]
    assert reader.attachments["SHA256SUMS.txt"] == [f"{digest}  results.json\n{'ab' * 32}  loans.csv\n".encode()]
    assert digest in " ".join(texts)


def test_the_sign_off_block_is_blank(texts):
    assert "Role Name Signature Date Developer Validator Approver" in texts[-1]


def test_rendering_reads_no_file_that_a_page_names(tmp_path):
    picture, note = tmp_path / "picture.png", tmp_path / "note.txt"
    Image.new("RGB", (4, 4)).save(picture)
    note.write_text("private")
    html = f'<link rel="attachment" href="{note.as_uri()}"><img src="{picture.as_uri()}">'
    pdf = render_pdf(html, Evidence.seal(audit_results()))
    assert sorted(PdfReader(io.BytesIO(pdf)).attachments) == ["SHA256SUMS.txt", "results.json"]
    assert b"/Image" not in pdf
