import shutil

from audited import shown_in_readme
from oracle import ROOT, needs_r

AUDIT = ("audit", "r/run.R", "py/scorecard", "--r-args", "out", "--python-args", "--out out", "--no-report")


@needs_r
def test_the_port_passes_and_a_fault_is_told_as_the_readme_shows_it(rparity, tmp_path):
    for example in ("credit", "scorecard"):
        home = shutil.copytree(ROOT / "examples" / example, tmp_path / example)
    done = rparity(*AUDIT, cwd=home)
    assert (done.returncode, "3 results: 3 compared, 0 waived, 0 missed." in done.stdout) == (0, True), done.stdout

    woe = home / "py" / "scorecard" / "woe.py"
    woe.write_text(woe.read_text().replace("EDGES[values.name])", "EDGES[values.name], right=False)"))
    done = rparity(*AUDIT, cwd=home)
    shown = shown_in_readme('"--out out"')
    assert (done.returncode, "Cause: closed-side" in shown[-1]) == (1, True)
    assert [stretch for stretch in shown if stretch not in " ".join(done.stdout.split())] == []
