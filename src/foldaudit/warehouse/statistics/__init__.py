"""The few results that need Python. Each is a small table, rebuilt at every publication."""
