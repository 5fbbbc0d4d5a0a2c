"""Every use of matplotlib's internals in cmplot.

The rest of the package calls only matplotlib's documented API, and comes here for what that API
cannot do. Each function says why it is needed. ``tests/draw/test_internals*.py`` has a test for
each that fails if matplotlib changes, and checks that no other file uses an internal.

Nothing here may fail on import, or import from another part of cmplot.
"""
