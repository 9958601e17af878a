"""What the numba kernels stand on: compiler options, the cache, and a vector type."""
