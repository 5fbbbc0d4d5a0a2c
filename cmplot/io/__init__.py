"""Data frames and files in, tables out."""
