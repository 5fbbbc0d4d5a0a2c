"""General helpers for arrays, files and error messages. They know nothing about classes."""
