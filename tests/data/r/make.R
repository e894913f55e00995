# Makes the simulated inputs and R's answers in this folder: Rscript make.R
# The frozen files come from R 4.2.2 with survival 3.5-3.
library(survival)
set.seed(1)
n <- 90
genes <- cbind(matrix(rnorm(n * 4), n), exp(rnorm(n, sd = 2)), rbinom(n, 1, 0.3))
colnames(genes) <- paste0("g", 1:6)
data <- data.frame(round(genes, 4), age = round(rnorm(n, 60, 10)), sex = rbinom(n, 1, 0.5))
data$time <- ceiling(rexp(n, exp(0.8 * data$g1 + 0.02 * (data$age - 60)) / 8))
data$event <- rbinom(n, 1, 0.7)
data$entry <- floor(runif(n) * data$time * rbinom(n, 1, 0.6))
write.table(data, "cox_input.tsv", sep = "\t", row.names = FALSE, quote = FALSE)

models <- c(
  ties = "Surv(time, event) ~ %s",
  entry = "Surv(entry, time, event) ~ %s",
  adjusted = "Surv(entry, time, event) ~ %s + age + sex"
)
answers <- NULL
for (model in names(models)) for (gene in colnames(genes)) {
  control <- coxph.control(eps = 1e-11, iter.max = 100)
  fit <- summary(coxph(as.formula(sprintf(models[model], gene)), data, control = control))
  row <- fit$coefficients[1, ]
  answers <- rbind(answers, data.frame(model, gene, coef = row[1], se = row[3], p = row[5]))
}
write.table(answers, "cox_answers.tsv", sep = "\t", row.names = FALSE, quote = FALSE)

null <- coxph(Surv(entry, time, event) ~ 1, data, ties = "breslow")
write.table(data.frame(residual = residuals(null)), "martingale.tsv", row.names = FALSE, quote = FALSE)

adjusted <- coxph(Surv(entry, time, event) ~ age + sex, data, ties = "efron")
fixed <- coxph(
  Surv(entry, time, event) ~ age + sex, data, ties = "breslow", init = coef(adjusted), iter.max = 0
)
write.table(
  data.frame(residual = residuals(fixed)), "martingale_adjusted.tsv", row.names = FALSE, quote = FALSE
)

# Traits: g1 stands for a cluster's score.
traits <- data.frame(
  stage = sample(c("Stage I", "Stage IIA", "Stage IIB", "Stage IV"), n, TRUE),
  site = sample(c("ARM", "BACK", "LEG"), n, TRUE, c(0.25, 0.5, 0.25)),
  depth = ifelse(runif(n) < 0.2, NA, round(rexp(n) + pmax(data$g1, 0), 2))
)
write.table(traits, "traits_input.tsv", sep = "\t", row.names = FALSE, quote = FALSE)
step <- c("Stage I" = 1, "Stage IIA" = 2, "Stage IIB" = 2, "Stage IV" = 4)[traits$stage]
score <- scale(data$g1)
fits <- list(
  lm(score ~ step), lm(score ~ relevel(factor(traits$site), "BACK")), lm(score ~ scale(traits$depth))
)
rows <- lapply(fits, function(x) cbind(coef(x), confint(x), coef(summary(x))[, 4])[-1, , drop = FALSE])
cox <- coxph(Surv(entry, time, event) ~ score, data, control = control)
answers <- rbind(do.call(rbind, rows), c(coef(cox), confint(cox), coef(summary(cox))[5]))
colnames(answers) <- c("effect", "low", "high", "p")
write.table(answers, "traits_answers.tsv", sep = "\t", row.names = FALSE, quote = FALSE)
