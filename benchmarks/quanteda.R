# quanteda on a folder of texts, with every core: Rscript quanteda.R FOLDER bigrams|window
suppressMessages(library(quanteda))
arguments <- commandArgs(trailingOnly = TRUE)
quanteda_options(threads = parallel::detectCores())

paths <- list.files(arguments[1], "[.]txt$", recursive = TRUE, full.names = TRUE)
texts <- vapply(paths, function(path) readChar(path, file.size(path), useBytes = TRUE), "")
Encoding(texts) <- "UTF-8"
words <- tokens_tolower(tokens(texts, remove_punct = TRUE))

if (arguments[2] == "bigrams") {
  # Counts alone: quanteda's own package has no association measure.
  counts <- fcm(words, context = "window", window = 1, ordered = TRUE)
  print(head(sort(counts@x, decreasing = TRUE), 25))
} else {
  seconds <- replicate(3, system.time(fcm(words, context = "window", window = 5))[["elapsed"]])
  cat(median(seconds))
}
