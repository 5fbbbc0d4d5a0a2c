"""Tell the rows and columns that people add beside a matrix from its classes."""

import re
from collections.abc import Callable, Collection

import numpy as np

from cmplot.core.crosstab.headings import is_total, squash_name
from cmplot.core.crosstab.labelled import LabelledTable
from cmplot.core.crosstab.rates import find_rounding_step
from cmplot.core.labels import Label
from cmplot.stats.catalog import Metric, lookup
from cmplot.stats.tally import make_tally
from cmplot.utils.blocks import Array, divide, gather, is_whole
from cmplot.utils.messages import preview

_SUM = re.compile(r"\b(sub)?totals?\b|\bsums?\b|^(n|count|support)$")
_MARGIN_ON_BOTH_SIDES = re.compile(r"\btotal\b|^accuracy\W*$")
# Names whose meaning goes by the side that they stand on: each row's, or each column's, share.
_SHARE_RIGHT = ("accuracy", "acc", "classaccuracy", "correct", "percentcorrect")
_SHARE_WRONG = ("errorrate", "classerror", "error", "errors")
# Below this many items, a class may well equal the sums of the others by chance.
_FEW_ITEMS = 10
_SUM_SLACK, _MOST_ROUNDING = 0.02, 0.05


@np.errstate(invalid="ignore", over="ignore")  # an infinite cell is refused afterwards
def drop_margins(
    table: LabelledTable, kept: Collection[Label], listed: Callable[[], Collection[Label]] | None
) -> LabelledTable:
    """Drop the totals and metrics that the numbers confirm, and ask about those they do not.

    The table's rows are actual. Names in `kept` are no margins. If the user gave classes,
    `listed` gives them, and they settle every doubt.
    """
    sides = table.index, table.header
    both = set(table.index) & set(table.header)
    suspects = {name for side in sides for name in side if is_margin_name(name, name in both)}
    suspects -= set(kept)
    core = table.drop(suspects)
    if not core.cells.size:
        if both:
            return table
        raise ValueError(
            f"The table holds metrics ({preview(sorted(suspects))}), and a confusion matrix cannot "
            "be had from those. Start from the labels or the counts."
        )
    strays = _find_strays(core, both) - set(kept)
    if not suspects and not strays:
        return table
    if listed is not None:
        return table.drop((suspects | strays) - set(listed()))
    confirmed = {name for name in suspects if _is_confirmed(name, table, core)}
    # A name on both sides may well be a class, as "ALL" is in leukaemia.
    innocent = {name for name in suspects & both if not is_total(name) or name.lower() == "all"}
    if doubtful := sorted(suspects - confirmed - innocent):
        if all(_is_confirmed(name, table.transpose(), core.transpose()) for name in doubtful):
            raise ValueError(
                f"The table's {preview(doubtful)} agrees with its numbers only if rows and columns "
                'are the other way round. Pass rows="predicted", or rows="actual" if they were '
                "taken as predicted."
            )
        cause = f"{preview(doubtful)} is named as a total or a metric, but its numbers do not agree"
    elif strays:
        cause = f"{preview(sorted(strays))} holds the sums of the rest, or fractions beside counts"
    else:
        return table.drop(confirmed)
    rest = core.drop(strays)
    classes = preview(dict.fromkeys([*rest.index, *rest.header]))
    raise ValueError(
        f"The table's row or column {cause}. If it is no class, pass classes=[{classes}]; if it "
        "is one, list it there too."
    )


def drop_unnamed_sums(cells: Array, class_count: int | None) -> Array:
    """Drop a last row or column of sums from a table without names. Both at once need asking."""
    tall, wide = cells.shape
    right, below = _ends_in_sums(cells.T), _ends_in_sums(cells)
    if (right and wide == tall + 1) or (below and tall == wide + 1):
        return cells[: min(tall, wide), : min(tall, wide)]
    if not (right and below and tall == wide):
        return cells
    if class_count is None:
        raise ValueError(
            "The table's last row and column equal the sums of the others, and have no names. "
            f"Give classes= with {tall - 1} names if they are totals, or {tall} if not."
        )
    return cells[:-1, :-1] if class_count == tall - 1 else cells


def _find_metric(name: str) -> Metric | None:
    try:
        return lookup("_".join(re.findall(r"[^\W_]+", name.replace("'", ""))))
    except ValueError:
        return None


def is_margin_name(name: Label, on_both_sides: bool = False) -> bool:
    """Tell whether a row or column is named as a total or a metric."""
    if not isinstance(name, str):
        return False
    if on_both_sides:
        return is_total(name) or bool(_MARGIN_ON_BOTH_SIDES.search(name.casefold()))
    return _is_sum_name(name) or _is_share_name(name) or _find_metric(name) is not None


def _is_sum_name(name: str) -> bool:
    return is_total(name) or bool(_SUM.search(name.casefold().replace("_", " ")))


def _is_share_name(name: str) -> bool:
    return squash_name(name) in _SHARE_RIGHT + _SHARE_WRONG


def _find_strays(table: LabelledTable, both: set[Label]) -> set[Label]:
    """Find names that say nothing, over sums or over fractions beside whole counts."""
    turns = table, table.transpose()
    sums = [each.index[-1] for each in turns if _ends_in_sums(each.cells)]
    strays = {name for name in sums if name not in both or sums.count(name) == 2}
    lone = {*table.index, *table.header} - both
    if lone and both and is_whole(np.nan_to_num(table.drop(lone).cells)):
        for each in turns:
            fractional = np.flatnonzero((each.cells % 1 > 0).any(axis=1))
            strays |= {each.index[at] for at in fractional}
    return {name for name in strays if isinstance(name, str)}


def _ends_in_sums(cells: Array) -> bool:
    """Tell whether the last row is the sum of several others, beyond what chance explains."""
    is_telling = cells[-1].sum() >= _FEW_ITEMS or not is_whole(cells[-1:])
    return len(cells) > 2 and is_telling and _are_sums(cells[:-1].sum(axis=0), cells[-1])


def _are_sums(sums: Array, line: Array) -> bool:
    slack = 0 if is_whole(sums[None]) and is_whole(line[None]) else _SUM_SLACK
    return bool(sums.any()) and np.allclose(line, sums, rtol=slack, atol=0)


def _is_confirmed(name: str, table: LabelledTable, core: LabelledTable) -> bool:
    """Tell whether each row and column of that name holds what the name says."""
    classes = list(dict.fromkeys([*core.index, *core.header]))
    places = [{each: at for at, each in enumerate(side)} for side in (core.index, core.header)]
    rows, columns = ([side.get(each, -1) for each in classes] for side in places)
    square = np.nan_to_num(gather(core.cells, rows, columns))
    tally = make_tally(square, ["class"] * len(classes), square.sum(axis=1), square.sum(axis=0))
    position = {each: at for at, each in enumerate(classes)}
    metric = _find_metric(name)
    for each, sums in ((table, tally.predicted), (table.transpose(), tally.actual)):
        if name not in each.index:
            continue
        cells = each.cells[each.index.index(name)]
        line = cells[[other in position for other in each.header]]
        at = [position[other] for other in each.header if other in position]
        share = divide(tally.tp, sums)[at]
        if _is_sum_name(name):
            agrees = _are_sums(sums[at], line)
        elif metric and metric.per_class and metric.unit != "count":
            agrees = _are_shares(metric.compute(tally)[at], line)
        else:
            agrees = _are_shares(1 - share if squash_name(name) in _SHARE_WRONG else share, line)
            agrees &= not squash_name(name).startswith("error") or bool((line % 1).any())
        if not agrees:
            return False
    return True


def _are_shares(shares: Array, line: Array) -> bool:
    """Tell whether a line holds these shares, as fractions or percentages, within its rounding."""
    defined = np.isfinite(shares)
    shares, line = shares[defined], line[defined]
    step = find_rounding_step(line[None]) or 1e-4
    return any(
        np.allclose(line / scale, shares, rtol=0, atol=min(step / scale, _MOST_ROUNDING))
        for scale in (1, 100)
    )
