"""Grouping chains into conformations, with no references. docs/conformations.md has the method."""

# Raised by hand when results change, here or in pipeline/conformations. tests/golden guards it.
CONFORMATIONS_VERSION = 3
