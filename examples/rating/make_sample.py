"""Write reports/rating: this year's validation of the made-up rating system, beside last year's.

Usage: python make_sample.py [FOLDER]

It needs pdftoppm, from Poppler, for the picture of the first page.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from generate import YEARS, generate

HERE = Path(__file__).resolve().parent
COLUMNS = ["--target", "default", "--score", "pd", "--grade", "grade", "--period", "year", "--segment", "sector"]
COLUMNS += ["--id", "obligor", "--policy", "policy.toml"]
WORDS = ["--narrative", "narrative.toml", "--title", "Corporate PD model: annual validation"]
WORDS += ["--organisation", "Sample report, from generated data"]


def validate(folder: Path, *arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "rparity", "validate", *arguments, *COLUMNS], cwd=folder, check=True)


if __name__ == "__main__":
    out = Path(sys.argv[1]) if sys.argv[1:] else HERE.parents[1] / "reports" / "rating"
    out.mkdir(parents=True, exist_ok=True)
    ratings = generate()
    earlier = ratings[ratings.year < YEARS[-1]]
    # In last year's extract the PD of every 40th defaulter was blank, which gives this year a finding to close.
    earlier = earlier.assign(pd=earlier.pd.mask((earlier.default == 1) & (earlier.default.cumsum() % 40 == 0)))
    with TemporaryDirectory() as name:
        folder = Path(name)
        for file in ("policy.toml", "narrative.toml"):
            shutil.copy(HERE / file, folder)
        earlier.to_csv(folder / "ratings_2023.csv", index=False, lineterminator="\n")
        ratings.to_csv(folder / "ratings_2024.csv", index=False, lineterminator="\n")
        validate(folder, "ratings_2023.csv", "--out", "2023", "--no-report")
        validate(folder, "ratings_2024.csv", "--out", "2024", "--previous", "2023", *WORDS)
        shutil.copy(folder / "2024" / "report.pdf", out)
    subprocess.run(["pdftoppm", "-png", "-r", "80", "-singlefile", out / "report.pdf", out / "first-page"], check=True)
