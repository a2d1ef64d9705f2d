import argparse
from pathlib import Path

from scorecard.pipeline import run

parser = argparse.ArgumentParser()
parser.add_argument("--out", type=Path, required=True)
run(parser.parse_args().out)
