"""A data file that R or a port wrote, as a value that can be compared."""

from rparity.parity.table_files.reading import is_table_file, read_table_file

__all__ = ["is_table_file", "read_table_file"]
