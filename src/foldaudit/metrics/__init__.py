"""Geometry: distances between a chain and a reference."""
