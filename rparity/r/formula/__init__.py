"""R's model formulas: text → tokens → syntax tree → terms → model frame → model matrix.

A formula is data. It is read by our own parser, and only the functions in `signatures.py` can be called.
"""
