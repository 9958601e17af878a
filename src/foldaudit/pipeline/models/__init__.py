"""From the files that predictors write to labelled models."""
