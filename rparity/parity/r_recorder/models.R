# What is kept of a fitted object. Its parts are compared; its clues only help to name a cause.

# A clue is left out where this object cannot give it.
if_possible <- function(expression) tryCatch(expression, error = function(problem) NULL)

describe_model <- function(x) {
  if (inherits(x, "lm") && !inherits(x, "mlm")) return(describe_regression(x))
  if (inherits(x, "roc")) return(describe_roc(x))
  if (inherits(x, "randomForest")) return(describe_forest(x))
  NULL
}

describe_regression <- function(x) {
  general <- inherits(x, "glm")
  table <- if_possible(if (general) summary.glm(x)$coefficients else summary.lm(x)$coefficients)
  by_term <- function(column) {
    if (!is.null(table)) setNames(table[match(names(x$coefficients), rownames(table)), column], names(x$coefficients))
  }
  response <- if_possible(x$model[[1]])
  list(
    kind = if (general) "glm" else "lm",
    parts = list(
      coefficients = x$coefficients, fitted.values = unname(x$fitted.values), deviance = if_possible(deviance(x)),
      std.errors = by_term(2)
    ),
    clues = list(
      family = if (general) x$family$family else "gaussian", link = if (general) x$family$link else "identity",
      response = if (general) unname(x$y) else as.vector(response), response.levels = levels(response),
      levels = if (length(x$xlevels)) x$xlevels, contrasts = unlist(Filter(is.character, x$contrasts)),
      p.values = by_term(4), aic = if_possible(AIC(x)), bic = if_possible(BIC(x)),
      log.likelihood = if_possible(as.numeric(logLik(x))), df.residual = x$df.residual,
      converged = x$converged, dropped.rows = length(x$na.action)
    )
  )
}

describe_roc <- function(x) {
  list(
    kind = "roc",
    parts = list(
      auc = as.vector(x$auc), thresholds = x$thresholds, sensitivities = x$sensitivities,
      specificities = x$specificities
    ),
    clues = list(direction = x$direction, cases = unname(x$cases), controls = unname(x$controls))
  )
}

describe_forest <- function(x) {
  votes <- if (!is.null(x$votes)) matrix(x$votes, nrow(x$votes), dimnames = list(NULL, colnames(x$votes)))
  list(
    kind = "forest",
    parts = list(
      ntree = x$ntree, nodes = as.vector(x$forest$ndbigtree), votes = votes, importance = x$importance
    ),
    clues = list(engine = "randomForest", mtry = x$mtry)
  )
}
