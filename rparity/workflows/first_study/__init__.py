"""The choices behind `rparity init`: which columns to use, how to split, and the text of the study file."""
