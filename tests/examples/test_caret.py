from oracle import ROOT

EXAMPLE = ROOT / "examples" / "caret"


def test_the_exact_port_of_the_caret_script_passes(rparity):
    done = rparity("audit", EXAMPLE / "model.reference", EXAMPLE / "exact_port.py", "--no-report")
    assert done.returncode == 0, done.stdout
    assert "0 missed" in done.stdout
