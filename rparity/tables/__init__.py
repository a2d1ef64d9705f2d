"""Reading a table as users save it."""
