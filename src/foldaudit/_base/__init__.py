"""What every layer may use: errors, limits, progress, wording and hashes."""
