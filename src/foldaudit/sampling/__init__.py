"""Inputs for the sampling methods of both papers. foldaudit runs no predictor itself."""
