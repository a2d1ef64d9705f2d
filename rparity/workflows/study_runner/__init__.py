"""The parts of `run` and `record`: stretches of splits, workers, saved progress, references, results."""
