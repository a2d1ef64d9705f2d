"""The ways to split the rows. Each file has one: its keys, checks, draws and R code. `spec.py` lists them."""
