# Prints the median seconds to grow 500 trees on rows.csv and score its held-out rows, on one thread.
# Usage: Rscript forests.R randomForest|ranger REPEATS
arguments <- commandArgs(trailingOnly = TRUE)
suppressPackageStartupMessages(library(arguments[1], character.only = TRUE))

rows <- read.csv("rows.csv", stringsAsFactors = TRUE)
rows$y <- factor(rows$y)
development <- rows[rows$held_out == 0, names(rows) != "held_out"]
holdout <- rows[rows$held_out == 1, ]

grow_and_score <- list(
  randomForest = function() predict(randomForest(y ~ ., development), holdout, type = "prob"),
  ranger = function() predict(ranger(y ~ ., development, num.threads = 1, verbose = FALSE), holdout, num.threads = 1)
)[[arguments[1]]]

set.seed(1)
cat(median(replicate(as.integer(arguments[2]), system.time(grow_and_score())[["elapsed"]])))
