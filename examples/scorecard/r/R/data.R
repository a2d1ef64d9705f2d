load_loans <- function(path) {
  loans <- read.csv(path, stringsAsFactors = FALSE)
  loans$income[is.na(loans$income)] <- median(loans$income, na.rm = TRUE)
  loans$burden <- loans$amount / loans$income
  loans[c("loan_id", "age", "utilisation", "burden", "default")]
}
