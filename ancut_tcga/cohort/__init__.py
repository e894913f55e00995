"""From a `Study` to the samples and genes that are clustered."""
