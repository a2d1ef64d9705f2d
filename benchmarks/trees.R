# Prints the seconds that one job takes on rows.csv, and a figure of its result.
# Usage: Rscript trees.R rpart|train
job <- commandArgs(trailingOnly = TRUE)
suppressPackageStartupMessages(for (name in if (job == "rpart") "rpart" else c("caret", "randomForest")) {
  library(name, character.only = TRUE)
})
rows <- read.csv("rows.csv", stringsAsFactors = TRUE)
run <- list(
  rpart = function(rows) tail(rpart(y ~ ., rows)$cptable[, "xerror"], 1),
  train = function(rows, ...) max(train(y ~ ., rows, trControl = trainControl("cv", 5), ...)$results$Accuracy)
)[[job]]

# The first call of train loads several packages.
if (job == "train") invisible(run(rows, ntree = 1))
set.seed(1)
seconds <- system.time(figure <- run(rows))[["elapsed"]]
cat(seconds, sprintf("%.17g", figure))
