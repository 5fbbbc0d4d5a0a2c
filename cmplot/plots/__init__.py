"""The public figures: each asks the core for numbers and arranges the drawing parts."""
