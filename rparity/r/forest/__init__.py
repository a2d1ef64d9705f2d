"""R's randomForest for classification, draw for draw."""
