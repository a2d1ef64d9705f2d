"""The R script, one module a step."""
