"""R's `glm` on statsmodels, with `summary`, `predict`, `confint` and `step`."""
