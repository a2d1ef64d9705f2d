"""The reports as veraPDF, the reference validator of PDF/A, judges them."""

import os
import shutil
import subprocess

import pytest
from made_up_results import audit_results, study_results
from oracle import ROOT
from PIL import Image
from signers import made_up_signer

from rparity.workflows.publish import ReportOptions, publish

VERAPDF = os.environ.get("RPARITY_VERAPDF") or shutil.which("verapdf")


@pytest.mark.skipif(not VERAPDF, reason="needs veraPDF, on PATH or named by RPARITY_VERAPDF")
def test_reports_are_pdf_a_3b_whether_signed_or_not(tmp_path):
    Image.new("CMYK", (40, 10)).save(tmp_path / "logo.jpg")
    publish(study_results(), tmp_path / "study", ReportOptions(logo=tmp_path / "logo.jpg"))
    publish(audit_results(passing=False), tmp_path / "audit", ReportOptions(title="信用评分模型 Модель \U00010400"))
    once = made_up_signer(tmp_path, "Validation").sign(tmp_path / "study/report.pdf", tmp_path / "once.pdf", "Checked")
    made_up_signer(tmp_path, "Approval").sign(once, tmp_path / "twice.pdf")
    spoilt = tmp_path / "spoilt.pdf"
    spoilt.write_bytes(once.read_bytes() + b"more")
    reports = [*tmp_path.rglob("*.pdf"), *ROOT.glob("reports/sample/*.pdf"), *ROOT.glob("reports/rating/*.pdf")]
    command = [VERAPDF, "--flavour", "3b", "--format", "text", "--verbose", *reports]
    lines = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    assert {f"{'FAIL' if report == spoilt else 'PASS'} {report} 3b" for report in reports} <= set(lines), lines
