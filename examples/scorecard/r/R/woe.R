EDGES <- list(age = c(0, 30, 40, 50, 120), utilisation = c(-1, 0.2, 0.4, 0.6, 2), burden = c(0, 0.1, 0.2, 0.4, 10))

woe_table <- function(name, data) {
  bin <- cut(data[[name]], EDGES[[name]])
  bads <- tapply(data$default, bin, sum)
  goods <- tapply(1 - data$default, bin, sum)
  log((goods / sum(goods)) / (bads / sum(bads)))
}

as_woe <- function(data, tables) {
  for (name in names(tables)) data[[name]] <- as.vector(tables[[name]][cut(data[[name]], EDGES[[name]])])
  data
}
