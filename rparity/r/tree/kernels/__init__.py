"""The compiled steps that grow and cross-validate a tree.

No comparison has a tolerance unless one is named, so cuts that tie on paper are decided by rounding. Every sum here
keeps R's order of rows and of operations for that reason.
"""
