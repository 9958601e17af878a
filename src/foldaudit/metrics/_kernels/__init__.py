"""All that numba compiles. Import it late, so that only processes that measure load numba."""
