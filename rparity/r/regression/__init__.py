"""R's `lm` and `glm`, with `summary`, `predict`, `confint`, `step`, `anova` and car's `vif`."""
