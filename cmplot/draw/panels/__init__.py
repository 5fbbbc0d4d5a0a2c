"""Make the artists of each part of a figure, and keep them in step with its layout."""
