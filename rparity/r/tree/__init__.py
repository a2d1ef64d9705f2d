"""The package rpart: one classification or regression tree, to the last bit."""
