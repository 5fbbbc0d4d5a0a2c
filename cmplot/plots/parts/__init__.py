"""The parts that several figures share. Each turns numbers into a piece of a `FigureSpec`.

`view`, `cells`, `colors`, `matrices` and `outcomes` describe a matrix. `metrics` and
`metric_format` read the options for metrics and write their values and notes. `strips`, `tables`,
`confusions`, `changes` and `forest` arrange those values beside a matrix or on their own.
"""
