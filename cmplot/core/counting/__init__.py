"""Turn labels into counts."""
