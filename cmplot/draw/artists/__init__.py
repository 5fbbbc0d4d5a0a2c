"""The matplotlib subclasses that cmplot draws with.

`image` draws the cells, `text` draws strings quickly, and `group` holds notes and markers.
`recording` tracks which properties of a text the user has set. `cmplot.draw.panels` creates them.
"""
