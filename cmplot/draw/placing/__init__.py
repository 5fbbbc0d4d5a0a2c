"""Keep a drawn figure fitted to its Axes or its Figure, as those are resized and edited."""
