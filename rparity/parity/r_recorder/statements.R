# Follows a running script: which statement runs now, and which last assigned each variable.
#
# Each statement in a top-level loop or branch is given a number and made to announce itself. Function bodies and
# the arguments of calls stay as they were written.

statements <- list()
finished_at <- numeric()
drew <- logical()
running <- 0L
clock <- 0
last_seed <- NULL

tick <- function() clock <<- clock + 1

# Whether the generator has moved since this was last asked.
generator_moved <- function() {
  seed <- .GlobalEnv$.Random.seed
  moved <- !identical(seed, last_seed)
  last_seed <<- seed
  moved
}

announce <- function(number) {
  if (running > 0L) {
    finished_at[running] <<- tick()
    if (generator_moved()) drew[running] <<- TRUE
  }
  running <<- number
}

called <- function(expression) if (is.call(expression) && is.name(expression[[1]])) as.character(expression[[1]]) else ""

# The variable that `x`, `x$a[i]` or `names(x)` assigns to.
root_name <- function(target) {
  while (is.call(target) && length(target) > 1) target <- target[[2]]
  if (is.name(target) || is.character(target)) as.character(target)
}

assigned_names <- function(expression) {
  if (called(expression) == "for") return(as.character(expression[[2]]))
  if (called(expression) %in% c("<-", "=", "<<-")) c(root_name(expression[[2]]), assigned_names(expression[[3]]))
}

# Where a statement is a loop or a branch, the positions of the statements inside it.
inner_positions <- function(expression) {
  switch(called(expression), "{" = , "repeat" = seq_along(expression)[-1], "for" = 4L,
         "if" = , "while" = seq_along(expression)[-(1:2)], integer())
}

# Numbers `expression` and the statements inside it. `context` holds what the enclosing loops and tests read.
instrument <- function(expression, lines, context = character()) {
  inner <- inner_positions(expression)
  uses <- union(context, all.names(if (length(inner)) expression[-inner] else expression))
  assigned <- assigned_names(expression)
  whole <- length(assigned) > 0 && is.name(expression[[2]])
  counter <- called(expression) == "for"
  # `x <- f(y)` forgets what x was made from; `x <- f(x)` and `x$a <- y` do not.
  replaces <- whole && !assigned[1] %in% all.names(expression[[3]])
  number <- length(statements) + 1L
  statements[[number]] <<- list(lines = lines, assigned = assigned, uses = uses, replaces = replaces, counter = counter)
  finished_at[number] <<- 0
  drew[number] <<- FALSE
  places <- attr(expression, "srcref")
  if (called(expression) == "{") attr(expression, "srcref") <- NULL
  for (position in inner) {
    inner_lines <- if (is.null(places)) lines else as.integer(places[[position]])[c(1, 3)]
    expression[[position]] <- instrument(expression[[position]], inner_lines, uses)
  }
  call("{", as.call(list(announce, number)), expression)
}

# The lines of the last assignment to `name` in braces anywhere inside a call, such as tryCatch() or system.time().
lines_of_assignment <- function(expression, name) {
  if (!is.call(expression) || called(expression) == "function") return(NULL)
  for (position in rev(seq_along(expression))) {
    if (!is.call(expression[[position]])) next
    deeper <- lines_of_assignment(expression[[position]], name)
    if (!is.null(deeper)) return(deeper)
    if (called(expression) == "{" && name %in% assigned_names(expression[[position]])) {
      return(as.integer(attr(expression, "srcref")[[position]])[c(1, 3)])
    }
  }
  NULL
}

origins <- new.env()
seen <- list()

note_origin <- function(name, statement, time, random) {
  earlier <- if (!statement$replaces) origins[[name]]
  origins[[name]] <- list(
    lines = statement$lines, time = time, counter = statement$counter, random = random || isTRUE(earlier$random),
    uses = setdiff(union(earlier$uses, statement$uses), name)
  )
}

# After a top-level statement, whose parts are `numbers`: note where each variable that it touched came from.
note_assignments <- function(expression, numbers) {
  ran <- numbers[finished_at[numbers] > 0]
  announced <- character()
  for (number in ran[order(finished_at[ran])]) {
    for (name in statements[[number]]$assigned) note_origin(name, statements[[number]], finished_at[number], drew[number])
    announced <- c(announced, statements[[number]]$assigned)
  }
  # assign(), load(), source() and `<<-` in a function show only in their effect.
  now <- as.list(.GlobalEnv)
  for (name in setdiff(names(now), announced)) {
    if (name %in% names(seen) && identical(now[[name]], seen[[name]])) next
    lines <- lines_of_assignment(expression, name)
    if (is.null(lines)) lines <- statements[[numbers[1]]]$lines
    statement <- list(lines = lines, uses = unique(all.names(expression)), replaces = FALSE, counter = FALSE)
    note_origin(name, statement, clock + 1 - 1 / lines[1], any(drew[numbers]))
  }
  tick()
  seen <<- now
}
