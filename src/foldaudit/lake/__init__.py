"""Storage: write-once Parquet files, listed by a manifest."""
