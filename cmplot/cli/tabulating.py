"""Decide which tables ``cmplot metrics`` prints, and compute them."""

from dataclasses import replace
from typing import Any

from cmplot.cli.console import inform
from cmplot.cli.inputs import Inputs
from cmplot.core.labels import Label
from cmplot.tables.changes import Changes, compute_changes, default_change_metrics
from cmplot.tables.results import Results, compute_each, compute_results

# One table for each group. If there is a single table, its key is None.
Tables = dict[Label, Results | Changes]


def tabulate_results(inputs: Inputs, one_table: bool, metrics: Any, ci: Any, method: Any) -> Tables:
    """Return a full table for one model or for each of its groups, or else one table of all."""
    matrices = inputs.read_matrices()
    if inputs.key_names == ["group"] and not one_table:
        groups = [group for (group,) in matrices]
        tables = compute_each(list(matrices.values()), metrics, ci, method)
        return dict(zip(groups, tables, strict=True))
    return {None: compute_results(matrices.get((), matrices), metrics, ci, method)}


def tabulate_differences(inputs: Inputs, metrics: Any, ci: Any, method: Any) -> Tables:
    """Return the changes from the first model to the second, for each group if there are any."""
    # A table can focus by dropping rows, which keeps the pairing that pooling classes would lose.
    whole = replace(inputs, arrangement=replace(inputs.arrangement, focus=None))
    tables: Tables = {}
    for group, (titles, models) in whole.read_differences(inputs.can_pair, ci, method).items():
        if not (inputs.quiet or tables):
            inform(f"The change is from {titles[0]!r} (before) to {titles[1]!r} (after).")
        source: Any = models[0] if inputs.can_pair else models
        before, after = (source.before, source.after) if inputs.can_pair else source
        names = metrics
        if metrics is None or metrics is True:
            names = default_change_metrics(before, after, inputs.can_pair)
            # A job that reads the output wants to know which classes got worse.
            if "sensitivity" not in names:
                names.append("precision" if "pred" in (before.values, after.values) else "recall")
        changes = compute_changes(source, names, ci, method)
        if inputs.arrangement.focus is not None:
            kept = inputs.arrangement.choose_focus(changes.before, changes.after)
            changes = changes.only(kept)
        tables[group] = changes
    return tables
