# Unit weights, two logistic regressions and a random forest on random splits of the Titanic data.
suppressPackageStartupMessages({
  library(pROC)
  library(randomForest)
})

passengers <- read.csv("../../rparity/study/titanic/titanic.csv")
passengers <- passengers[c("survived", "pclass", "sex", "age", "sibsp", "parch", "fare")]
passengers$survived <- factor(passengers$survived)
passengers$age[is.na(passengers$age)] <- mean(passengers$age, na.rm = TRUE)
passengers$fare[is.na(passengers$fare)] <- mean(passengers$fare, na.rm = TRUE)
passengers$female <- as.numeric(passengers$sex == "female")
passengers$sex <- NULL

gini <- function(outcome, score) 2 * as.numeric(roc(outcome, score, quiet = TRUE)$auc) - 1
im.gini <- pm.gini <- lr.gini <- rf.gini <- numeric()

set.seed(42)
for (i in 1:20) {
  draws <- runif(nrow(passengers))
  development <- passengers[draws > 0.3, ]
  holdout <- passengers[draws <= 0.3, ]

  weights <- c(-1, -1, 1) / sapply(development[c("pclass", "age", "female")], sd)
  im.score <- weights[[1]] * holdout$pclass + weights[[2]] * holdout$age + weights[[3]] * holdout$female
  im.gini[i] <- gini(holdout$survived, im.score)

  pm.model <- glm(survived ~ pclass + age + female, binomial, development)
  pm.gini[i] <- gini(holdout$survived, predict(pm.model, holdout, type = "response"))

  lr.model <- glm(survived ~ ., binomial, development)
  lr.gini[i] <- gini(holdout$survived, predict(lr.model, holdout, type = "response"))

  rf.model <- randomForest(survived ~ ., development)
  rf.gini[i] <- gini(holdout$survived, predict(rf.model, holdout, type = "prob")[, 1])
}

mean.gini <- c(improper = mean(im.gini), proper = mean(pm.gini), logistic = mean(lr.gini), forest = mean(rf.gini))
print(mean.gini)
