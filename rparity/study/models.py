"""For rparity.workflows.robustness, until it calls `Prepared.models`."""

from rparity.study.prepare import Prepared

build_models = Prepared.models
