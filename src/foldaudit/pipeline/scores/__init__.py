"""Measuring whatever the lake has not measured yet."""
