"""Dask turns a dataframe's columns of objects into strings as it loads them. This gives labels their types back."""

from collections.abc import Iterator
from typing import Any

from ._inputs import Label
from ._labels import Labels


def with_own_types(labels: Labels, documents: Any, column: str) -> Labels:
    """The labels of a `column`, with each string that Dask made of a number or a boolean as that value again."""
    if getattr(documents, "ndim", 1) != 2 or not any(map(_may_be_converted, labels.values)):
        return labels
    originals = {str(label): label for part in _unconverted(documents, column) for label in part}
    values = [originals.get(label, label) if isinstance(label, str) else label for label in labels.values]
    return Labels.joined([Labels(values, labels.codes)])


def _may_be_converted(label: Label) -> bool:
    return isinstance(label, str) and (label in ("True", "False") or label.removeprefix("-")[:1].isdecimal())


def _unconverted(frame: Any, column: str) -> Iterator[list[Label]]:
    """The different labels in each source of a dataframe, before Dask's conversion."""
    from dask._collections import new_collection
    from dask.base import compute
    from dask.dataframe.dask_expr._expr import ArrowStringConversion
    from dask.dataframe.dask_expr.io import FromPandas
    from dask.delayed import delayed

    for step in frame.expr.walk():
        if isinstance(step, FromPandas) and _has_objects(step.frame, column):
            yield _different(step.frame.get(column))
        elif isinstance(step, ArrowStringConversion) and _has_objects(step.frame._meta, column):
            parts = new_collection(step.frame)[column].to_delayed()
            yield from compute(*map(delayed(_different), parts))


def _has_objects(table: Any, column: str) -> bool:
    return column in getattr(table, "columns", ()) and table.dtypes[column].name == "object"


def _different(column: Any) -> list[Label]:
    return Labels.of(column).values
