"""Running batches on all cores, or on a cluster."""
