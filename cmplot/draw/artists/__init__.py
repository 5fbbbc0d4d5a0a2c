"""The few matplotlib subclasses that cmplot draws with."""
