"""A regression test against the stored run of model.R. It needs no R: pytest examples/titanic"""

import runpy
from pathlib import Path


def test_the_port_gives_the_ginis_of_r(r_reference, monkeypatch):
    monkeypatch.chdir(Path(__file__).parent)
    port = runpy.run_path("exact_port.py")
    r_reference("model.R", lr_model=port["lr_model"], rf_gini=port["rf_gini"], mean_gini=port["mean_gini"])
