# Runs a snippet for kb: Rscript run.R FOLDER FORMAT
# FOLDER holds snippet.R, takes the plots, and has the report that outcome.py reads.
local({
  arguments <- commandArgs(trailingOnly = TRUE)
  place <- function(name) file.path(arguments[1], name)
  record <- function(...) cat("\n{", ..., "}\n", sep = "", file = place("report"), append = TRUE)

  devices <- 0
  options(warn = 1, device = function(...) {
    devices <<- devices + 1
    pages <- file.path(
      gsub("%", "%%", arguments[1], fixed = TRUE),
      sprintf("plot-%04d-%%04d.%s", devices, arguments[2])
    )
    switch(arguments[2],
      png = grDevices::png(pages, 7, 4.2, units = "in", res = 150),
      svg = grDevices::svg(pages, 7, 4.2, onefile = FALSE),
      pdf = grDevices::pdf(pages, 7, 4.2, onefile = FALSE)
    )
  })

  lines <- readLines(place("snippet.R"), encoding = "UTF-8", warn = FALSE)
  file <- srcfilecopy("snippet", lines)
  line <- NULL

  fail <- function(error) {
    message <- conditionMessage(error)
    if (is.null(line)) { # it did not parse
      line <- sub("(?s)^snippet:(\\d+):.*|^.*line (\\d+).*|.*", "\\1\\2", message, perl = TRUE)
      message <- sub("(?s)^snippet:\\d+:\\d+: ([^\n]*).*", "\\1", message, perl = TRUE)
    }
    for (call in sys.calls()) { # the innermost of the snippet's own lines
      source <- attr(call, "srcref")
      if (identical(attr(source, "srcfile"), file)) line <- source[1]
    }
    if (nzchar(line)) record('"line": ', line)
    writeLines(enc2utf8(message), place("error"), useBytes = TRUE)
    quit(save = "no", status = 1)
  }

  warn <- function(condition) { # at the top level, R would name this script's own call
    if (identical(conditionCall(condition), quote(eval(expressions[[n]], globalenv())))) {
      message("Warning: ", conditionMessage(condition))
      invokeRestart("muffleWarning")
    }
  }

  withCallingHandlers(error = fail, warning = warn, {
    expressions <- parse(text = lines, srcfile = file, keep.source = TRUE, encoding = "UTF-8")
    for (n in seq_along(expressions)) {
      line <- attr(expressions, "srcref")[[n]][1]
      record('"line": ', line)
      result <- withVisible(eval(expressions[[n]], globalenv()))
      if (result$visible) print(result$value)
    }
  })
}, new.env(parent = .BaseNamespaceEnv)) # out of reach of the names that the snippet defines
