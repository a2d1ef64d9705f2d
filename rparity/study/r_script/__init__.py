"""The plain R script of a study: what `record` runs, and what the report sets beside each Python step."""
