"""General helpers that know nothing about classes or matrices.

`arrays` converts other libraries' objects to numpy, `blocks` works on large arrays in bounded
memory, `files` writes files atomically, and `messages` builds parts of error messages.
"""
