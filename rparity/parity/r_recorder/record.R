# Runs an R script and writes the values that it made. Needs base R 3.3 or later, and no package.
#
# Its settings come from the environment, so that the script sees no arguments. It lives outside the global
# environment, so that neither it nor the script can disturb the other's names.

local({
  script <- Sys.getenv("RPARITY_SCRIPT")
  folder <- Sys.getenv("RPARITY_FOLDER")
  checkpoints_only <- nzchar(Sys.getenv("RPARITY_CHECKPOINTS_ONLY"))
  source_file <- NULL
  for (part in c("json.R", "capture.R", "models.R", "statements.R", "session.R")) {
    sys.source(file.path(Sys.getenv("RPARITY_RECORDER"), part), environment(), keep.source = FALSE)
  }
  sys.source(file.path(folder, "kinds.R"), environment(), keep.source = FALSE)
  run_script()
}, envir = new.env(parent = asNamespace("stats")))
