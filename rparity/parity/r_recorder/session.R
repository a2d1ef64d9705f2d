# Runs the user's script as Rscript would, and writes what it made.

checkpoints <- list()
visits <- new.env()

# The lines of the script's innermost statement among `calls`, which may be inside a function.
innermost_lines <- function(calls) {
  for (call in rev(calls)) {
    place <- attr(call, "srcref")
    if (!is.null(place) && identical(attr(place, "srcfile"), source_file)) return(as.integer(place)[c(1, 3)])
  }
  if (running > 0L) statements[[running]]$lines
}

entry <- function(name, origin, content, visit = NULL) {
  list(name = name, line = origin$lines[1], last_line = origin$lines[2], visit = visit,
       random = if (origin$random) TRUE, uses = I(grep("^[[:alpha:].]", origin$uses, value = TRUE)), content = content)
}

checkpoint <- function(name, value) {
  if (!is.character(name) || length(name) != 1 || is.na(name) || !nzchar(name)) {
    stop("the first argument of checkpoint() must be a name in quotes")
  }
  force(value)
  visits[[name]] <- if (is.null(visits[[name]])) 1 else visits[[name]] + 1
  if (generator_moved()) drew[running] <<- TRUE
  uses <- union(all.names(substitute(value)), statements[[running]]$uses)
  origin <- list(lines = innermost_lines(sys.calls()), random = drew[running], uses = if (!checkpoints_only) uses)
  checkpoints[[length(checkpoints) + 1]] <<- list(
    time = tick(), entry = entry(name, origin, capture(value), visits[[name]])
  )
  invisible(value)
}

variables <- function() {
  lapply(intersect(ls(.GlobalEnv), ls(origins)), function(name) {
    origin <- origins[[name]]
    value <- get(name, .GlobalEnv)
    content <- if (is.function(value)) list(form = "function")
      else if (origin$counter) uncaptured("a loop's counter") else capture(value)
    list(time = origin$time, entry = entry(name, origin, content))
  })
}

describe_session <- function() {
  base <- c("base", "compiler", "datasets", "graphics", "grDevices", "grid", "methods", "parallel", "splines",
            "stats", "stats4", "tcltk", "tools", "utils")
  packages <- sort(setdiff(loadedNamespaces(), base), method = "radix")
  icu <- if (capabilities("ICU")) if_possible({ sort(c("b", "A")); icuGetCollate() })
  collation <- Sys.getlocale("LC_COLLATE")
  if (length(icu) && !icu %in% c("unknown", "ICU not in use")) collation <- paste0(collation, ", ICU ", icu)
  blas <- basename(unname(extSoftVersion()["BLAS"]))
  list(
    version = R.version.string, platform = R.version$platform, generator = paste(RNGkind(), collapse = ", "),
    collation = collation, blas = if (is.na(blas) || !nzchar(blas)) "not reported by this R" else blas,
    packages = setNames(lapply(packages, function(name) unname(getNamespaceVersion(name))), packages)
  )
}

write_values <- function() {
  made <- c(checkpoints, if (!checkpoints_only) variables())
  made <- made[order(vapply(made, function(value) value$time, 0))]
  write_json(lapply(made, function(value) value$entry), file.path(folder, "values.json"))
  write_json(describe_session(), file.path(folder, "session.json"))
}

fail <- function(message, lines) {
  write_json(list(message = message, lines = I(as.integer(unique(lines)))), file.path(folder, "failure.json"))
  base::quit("no", status = 1)
}

parse_script <- function() {
  text <- readLines(script, warn = FALSE)
  text <- sub(rawToChar(as.raw(c(0x5e, 0xef, 0xbb, 0xbf))), "", text, useBytes = TRUE)
  if (length(text)) Encoding(text) <- "unknown"
  source_file <<- srcfilecopy(basename(script), text)
  tryCatch(parse(text = text, srcfile = source_file, keep.source = TRUE), error = function(problem) {
    message <- conditionMessage(problem)
    fail(message, regmatches(message, regexpr("(?<=:)[0-9]+(?=:[0-9]+:)|(?<=line )[0-9]+", message, perl = TRUE)))
  })
}

# What the script finds on its search path, where rm(list = ls()) does not reach.
attach_helpers <- function(finish_statement) {
  leave <- function(save = "default", status = 0, runLast = TRUE) {
    if (status != 0) fail(paste("it quit with status", status), statements[[running]]$lines[1])
    finish_statement()
    write_values()
    base::quit("no")
  }
  arguments <- function(trailingOnly = FALSE) {
    sub("^--file=.*", paste0("--file=", basename(script)), base::commandArgs(trailingOnly))
  }
  helpers <- list(checkpoint = checkpoint, quit = leave, q = leave, commandArgs = arguments)
  attach(helpers, name = "rparity", warn.conflicts = FALSE)
}

run_script <- function() {
  expressions <- parse_script()
  finish_statement <- function() {
    announce(0L)
    if (!checkpoints_only) note_assignments(expressions[[index]], first:length(statements))
  }
  attach_helpers(finish_statement)
  options(device = function(...) grDevices::pdf(NULL))
  for (index in seq_along(expressions)) {
    lines <- as.integer(attr(expressions, "srcref")[[index]])[c(1, 3)]
    cat(lines[1], file = file.path(folder, "line"))
    first <- length(statements) + 1L
    statement <- instrument(expressions[[index]], lines)
    failed_at <- NULL
    tryCatch(
      withCallingHandlers({
        result <- withVisible(eval(statement, .GlobalEnv))
        if (result$visible) eval(quote(print(value)), result, .GlobalEnv)
      }, error = function(problem) failed_at <<- innermost_lines(sys.calls())[1]),
      error = function(problem) fail(conditionMessage(problem), c(failed_at, statements[[running]]$lines[1]))
    )
    finish_statement()
  }
  write_values()
}
