# A logistic regression, a tree and a forest, tuned by caret on the same folds and judged on held-out passengers.
suppressPackageStartupMessages(library(caret))

passengers <- read.csv("../../rparity/study/titanic/titanic.csv")
passengers <- na.omit(passengers[c("survived", "pclass", "sex", "age", "sibsp", "parch", "fare")])
passengers$survived <- factor(passengers$survived, levels = c(1, 0), labels = c("yes", "no"))
passengers$pclass <- factor(passengers$pclass)

set.seed(42)
rows <- createDataPartition(passengers$survived, p = 0.75, list = FALSE)[, 1]
development <- passengers[rows, ]
holdout <- passengers[-rows, ]

folds <- createFolds(development$survived, k = 5, returnTrain = TRUE)
control <- trainControl(method = "cv", index = folds, classProbs = TRUE, summaryFunction = twoClassSummary)

logistic <- train(survived ~ ., development, method = "glm", metric = "ROC", trControl = control,
                  preProcess = c("center", "scale"))
tree <- train(survived ~ ., development, method = "rpart", metric = "ROC", trControl = control, tuneLength = 6)
forest <- train(survived ~ ., development, method = "rf", metric = "ROC", trControl = control, ntree = 200,
                tuneGrid = data.frame(mtry = c(2, 3, 5)))

best.roc <- c(logistic = max(logistic$results$ROC), tree = max(tree$results$ROC), forest = max(forest$results$ROC))
print(best.roc)

importance <- varImp(forest)$importance
chances <- predict(forest, holdout, type = "prob")
confusion <- confusionMatrix(predict(forest, holdout), holdout$survived)
print(confusion)
