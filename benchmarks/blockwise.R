# WGCNA on a whole transcriptome: Rscript blockwise.R FILE SAMPLES
# FILE holds doubles, gene by gene. Writes FILE.modules, where 0 is unassigned, and prints the seconds.
suppressMessages(library(WGCNA))
arguments <- commandArgs(trailingOnly = TRUE)
file <- arguments[1]
expression <- matrix(readBin(file, "double", file.size(file) / 8), as.integer(arguments[2]))
invisible(capture.output(allowWGCNAThreads()))
seconds <- system.time(invisible(capture.output(
  found <- blockwiseModules(
    expression, power = 12, networkType = "signed", minModuleSize = 30, numericLabels = TRUE
  )
)))
writeLines(as.character(found$colors), paste0(file, ".modules"))
cat(seconds[["elapsed"]], "\n")
