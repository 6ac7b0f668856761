"""Several labels a document: as lists, or as a matrix with a column for each label."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ._inputs import Label, as_list, is_missing

_LISTS = (list, tuple, set, frozenset, np.ndarray)


class Tags(NamedTuple):
    """Each row's labels, or None if it is unlabeled, and the columns' labels if they came as a matrix."""

    rows: list[tuple[Label, ...] | None]
    columns: list[Label] | None

    @classmethod
    def of(cls, y: Any) -> "Tags | None":
        """None unless `y` has several labels to a row. One column is one label a row, as in scikit-learn."""
        if len(getattr(y, "shape", ())) == 2:
            names = as_list(y.columns) if hasattr(y, "columns") else None
            return None if y.shape[1] < 2 else cls._of_matrix(y.toarray() if hasattr(y, "toarray") else y, names)
        if not isinstance(y, Iterable) or isinstance(y, str | bytes | Mapping) or iter(y) is y:
            return None
        if isinstance(y, np.ndarray) and y.dtype != object:
            return None
        rows = as_list(y)
        if not any(issubclass(kind, _LISTS) for kind in set(map(type, rows))):
            return None
        lists = [row for row in rows if isinstance(row, _LISTS)]
        lengths = {len(row) for row in lists}
        if lengths == {1} and len(lists) == len(rows):
            return None
        if len(lengths) == 1 and min(lengths) > 1 and all(_is_tick(cell) for row in lists for cell in row):
            return cls._of_matrix([row if isinstance(row, _LISTS) else [None] * min(lengths) for row in rows], None)
        return cls([_row(row) for row in rows], None)

    @classmethod
    def _of_matrix(cls, y: Any, names: list[Label] | None) -> "Tags":
        cells = np.asarray(y, object)
        if not all(_is_tick(cell) for cell in set(cells.ravel().tolist())):
            raise ValueError("a matrix of labels holds 1 and 0, with -1 or NaN in a row that has no label")
        columns: list[Label] = names or list(range(cells.shape[1]))
        rows: list[tuple[Label, ...] | None] = []
        for row in cells.tolist():
            known = [
                (name, cell) for name, cell in zip(columns, row, strict=True) if not is_missing(cell) and cell >= 0
            ]
            rows.append(tuple(name for name, cell in known if cell) if known else None)
        return cls(rows, columns)


def _is_tick(cell: Any) -> bool:
    return is_missing(cell) or (not isinstance(cell, str) and cell in (-1, 0, 1))


def _row(row: Any) -> tuple[Label, ...] | None:
    if not isinstance(row, _LISTS):
        return None if is_missing(row) or row in (-1, "") else (row,)
    labels = [label.item() if isinstance(label, np.generic) else label for label in row]
    return tuple(sorted(labels, key=str))
