"""pROC: the curve, its area, its coordinates, and tests between two curves."""
