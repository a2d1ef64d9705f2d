"""The comparison of two files: a table that R wrote, and one that Python wrote."""
