"""R's randomForest for classification and regression, draw for draw."""
