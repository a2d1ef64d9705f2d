"""Print the lowest version of each dependency that pyproject.toml allows, as constraints for pip."""

import sys
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = [requirement for extra in sys.argv[1:] for requirement in project["optional-dependencies"][extra]]
for requirement in [*project["dependencies"], *extras]:
    name, lowest = requirement.split(",")[0].split(">=")
    print(f"{name.partition('[')[0]}=={lowest}")
