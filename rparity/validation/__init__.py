"""Discrimination, calibration, stability and model comparison."""
