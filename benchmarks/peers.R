# Times the R calls that ancut-tcga replaces, and prints "name<TAB>seconds" for each.
# Usage: Rscript peers.R REFERENCE_FOLDER COX_FOLDER CALL...
arguments <- commandArgs(trailingOnly = TRUE)
standardized <- function(name) {
  scale(as.matrix(read.delim(file.path(arguments[1], name), row.names = 1)))
}
y <- standardized("expression.tsv")
x <- standardized("cna.tsv")
outcome <- read.delim(file.path(arguments[2], "survival.tsv"))
genes_file <- file.path(arguments[2], "genes.f64")
genes <- matrix(readBin(genes_file, "double", file.size(genes_file) / 8), nrow(outcome))
for (package in c("glmnet", "survival", "cluster")) {
  suppressMessages(library(package, character.only = TRUE))
}

calls <- list(
  glmnet = function() {
    cv.glmnet(x, y, family = "mgaussian", alpha = 0.5, nfolds = 5, intercept = FALSE)
  },
  coxph = function() {
    response <- Surv(outcome$time, outcome$event)
    control <- coxph.control()
    for (gene in seq_len(ncol(genes))) {
      coxph.fit(genes[, gene, drop = FALSE], response, NULL, NULL, NULL, control, NULL,
                "efron", NULL, resid = FALSE)
    }
  },
  clusgap = function() {
    clusGap(t(y), kmeans, nstart = 10, K.max = 10, B = 50, verbose = FALSE)
  }
)
set.seed(0)
for (name in arguments[-(1:2)]) {
  seconds <- system.time(suppressWarnings(calls[[name]]()))[["elapsed"]]
  cat(name, "\t", seconds, "\n", sep = "")
}
