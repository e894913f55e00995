# Finds WGCNA's modules in each samples x genes file, and writes them beside it.
# It chooses its own number of modules; the unassigned genes count as one more.
suppressMessages(library(WGCNA))
for (file in commandArgs(trailingOnly = TRUE)) {
  modules <- blockwiseModules(as.matrix(read.table(file)), power = 12, networkType = "signed",
                              minModuleSize = 10, numericLabels = TRUE, verbose = 0)
  write(modules$colors, paste0(file, ".modules"), ncolumns = 1)
}
