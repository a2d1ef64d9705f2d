"""R's saved objects: bytes → nodes (`format`) → numpy and pandas (`values`) or fitted models (`models`).

A file is data. Its functions and byte code are stepped over, and nothing in it is run.
"""
