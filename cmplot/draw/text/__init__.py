"""Measure, wrap and escape strings, without a renderer.

`families` chooses the font families of a figure, and `fonts` measures strings in them, in ems.
`wrapping` uses those widths to fit strings to a space. `markup` handles mathtext and TeX.
"""
