"""Pure functions from measured sizes to rectangles.

Lengths are in points, and y runs down. Nothing here makes or changes an artist.
"""
