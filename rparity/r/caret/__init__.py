"""caret: folds and resamples, `train`, `varImp` and `confusionMatrix`."""
