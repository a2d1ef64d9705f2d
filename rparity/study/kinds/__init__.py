"""The kinds of model, each with its keys, checks, fit, R code, tolerances and findings. `spec.py` lists them."""
