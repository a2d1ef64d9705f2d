"""Nodes as the classes that fitting returns. `kinds.py` has the table of R's classes."""
