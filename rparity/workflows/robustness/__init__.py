"""`rparity robustness`: the claims made for unit weights, tested on a study's data."""
