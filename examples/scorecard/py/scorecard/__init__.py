"""The port of ../r/run.R: `python -m scorecard --out DIR`."""
