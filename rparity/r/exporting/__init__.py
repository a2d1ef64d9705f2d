"""Fitted models as scikit-learn pipelines. Each step is scikit-learn's, numpy's or scipy's, and is built fitted."""
