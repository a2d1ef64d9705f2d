"""Traces of R and Python, the one comparer, and the diagnosis of a difference."""
