"""Figures, templates and the PDF. Reads results and computes no statistic."""
