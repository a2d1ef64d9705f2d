"""`rparity validate`: from a table of outcomes and scores to a validation report."""
