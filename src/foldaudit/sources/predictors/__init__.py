"""The files that each predictor writes, and what their names and side files say."""
