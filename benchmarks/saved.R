# R's side of saved.py. Arguments: what to do, and a folder. Prints the seconds that the work took.
arguments <- commandArgs(TRUE)
path <- function(name) file.path(arguments[2], name)
timed <- function(work) cat(system.time(work)[["elapsed"]], "\n")
suppressMessages(library(randomForest))
ROWS <- 1e6

loans <- function(n) {
  d <- data.frame(matrix(rnorm(n * 8), n), grade = factor(sample(LETTERS[1:7], n, TRUE)),
                  housing = factor(sample(c("own", "rent", "free"), n, TRUE)))
  d$bad <- factor(d$X1 + d$X2 * d$X3 + (d$grade %in% c("B", "F")) + rnorm(n) > 1)
  d
}

switch(arguments[1],
  make = {
    set.seed(1)
    words <- function(count) sprintf("%s %s", sample(c(month.name, "\u00e9t\u00e9"), count, TRUE), seq_len(count))
    frame <- data.frame(
      matrix(round(rnorm(ROWS * 8), 4), ROWS), count = matrix(rpois(ROWS * 3, 20), ROWS),
      flag = runif(ROWS) < 0.5, day = as.Date("2020-01-01") + sample(2000, ROWS, TRUE),
      grade = factor(sample(LETTERS, ROWS, TRUE)), id = sprintf("L%09d", sample(ROWS)),
      text = sapply(c(3, 12, 300, 5000, 1e5), function(count) sample(c(NA, words(count)), ROWS, TRUE))
    )
    stopifnot(ncol(frame) == 20)
    saveRDS(frame, path("frame.rds"))
    saveRDS(randomForest(bad ~ ., loans(2000), ntree = 500), path("forest.rds"))
    saveRDS(loans(ROWS), path("new.rds"), compress = FALSE)
  },
  read = timed(readRDS(path("frame.rds"))),
  predict = {
    forest <- readRDS(path("forest.rds"))
    new <- readRDS(path("new.rds"))
    timed(shares <- predict(forest, new, type = "prob"))
    saveRDS(unname(shares[, 2]), path("shares.rds"), compress = FALSE)
  }
)
