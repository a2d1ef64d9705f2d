"""`read.csv`, step by step: fields, names, numbers, column types."""
