"""A run: its context, the list of steps, and a module or package for each step."""
