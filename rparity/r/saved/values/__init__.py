"""Nodes as the numpy, pandas and plain Python values that users get."""
