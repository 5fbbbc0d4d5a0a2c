"""Reduce a matrix to fewer pixels than it has cells, without losing a lone error."""

import numpy as np

from cmplot.draw.values import Floats, Indices, Values, Window


def pool_cells(
    values: Values, window: Window, shape: tuple[int, int]
) -> tuple[Floats, tuple[Indices, Indices]]:
    """Max-pool `window` into an array of `shape`, by absolute value.

    Also return the rows and columns of the pixels that show correct cells. Averaging or sampling
    would be simpler, but either makes nearly every isolated error vanish.
    """
    if shape == (len(window.rows), len(window.columns)):
        return values.read(window), values.find_correct(window)
    pixel_row, pixel_column = (
        ((np.arange(len(cells)) + 0.5) * pixels / len(cells)).astype(np.intp)
        for cells, pixels in zip(window, shape, strict=True)
    )
    pooled, sizes = np.zeros(shape), np.zeros(shape)

    def keep_largest(rows: Indices, columns: Indices, found: Floats) -> None:
        np.maximum.at(sizes.reshape(-1), rows * shape[1] + columns, np.abs(found))
        largest = np.abs(found) == sizes[rows, columns]
        pooled[rows[largest], columns[largest]] = found[largest]

    for rows, columns, found in values.read_errors(window):
        keep_largest(pixel_row[rows], pixel_column[columns], found)
    rows, columns, found = values.read_correct(window)
    rows, columns = pixel_row[rows], pixel_column[columns]
    # An error that shares a pixel with the diagonal moves one pixel aside, so that both show.
    aside = np.where(columns + 1 < shape[1], columns + 1, np.maximum(columns - 1, 0))
    keep_largest(rows, aside, pooled[rows, columns])
    pooled[rows, columns] = sizes[rows, columns] = 0
    keep_largest(rows, columns, np.nan_to_num(found))
    return pooled, (rows, columns)
