"""Clusters of each target's models."""
