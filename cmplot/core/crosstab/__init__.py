"""Turn a ready table (an array, a data frame or a block of a file) into a square of counts.

`table.read_table` is the entry point. A table with names first becomes a
`labelled.LabelledTable`, and then each question about it is answered in one place:

- `orientation`: are the rows actual or predicted?
- `items`: is it a matrix at all, or a list of items?
- `margins`: which rows and columns are totals or metrics?
- `align`: which row goes with which column?
- `rates`: does it hold counts or shares?

`names` interprets the text of a heading for all of them. A rule acts only on what the table
confirms. Otherwise it raises an error that names the argument to pass.
"""
