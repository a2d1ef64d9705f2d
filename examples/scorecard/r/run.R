#!/usr/bin/env Rscript
# A small scorecard on the generated loans: Rscript run.R OUT_DIR
for (file in list.files("R", full.names = TRUE)) source(file)

main <- function(out_dir) {
  loans <- load_loans("../../credit/generated_loans.csv")
  set.seed(2024)
  development <- loans[sample(nrow(loans), 1400), ]
  tables <- lapply(c(age = "age", utilisation = "utilisation", burden = "burden"), woe_table, data = development)
  fit <- glm(default ~ age + utilisation + burden, binomial, as_woe(development, tables))
  PD <- predict(fit, as_woe(loans, tables), type = "response")
  scored <- data.frame(loan_id = loans$loan_id, PD, SCORE = to_points(PD))

  dir.create(out_dir, showWarnings = FALSE)
  write.csv(scored, file.path(out_dir, "scores.csv"), row.names = FALSE)
  saveRDS(fit, file.path(out_dir, "model.rds"))
  cat(sprintf("Mean PD: %.4f\n", mean(scored$PD)))
}

if (sys.nframe() == 0) main(commandArgs(trailingOnly = TRUE)[1])
