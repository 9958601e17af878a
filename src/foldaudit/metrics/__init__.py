"""Measurements of chains, and the kinds of motion. Nothing here knows of storage."""
