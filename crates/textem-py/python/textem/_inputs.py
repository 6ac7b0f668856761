"""Documents and labels, from the many forms that users have them in."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import column_or_1d

Label = str | int | float | bool
UNLABELED = -1


class Counts(NamedTuple):
    """A CSR matrix, with the words of its columns if they are known."""

    indptr: NDArray[np.int64]
    indices: NDArray[np.int32]
    data: NDArray[np.float32]
    columns: int
    words: list[str] | None

    @classmethod
    def of(cls, matrix: Any, words: list[str] | None) -> "Counts":
        rows = matrix if sparse.issparse(matrix) else sparse.csr_array(matrix)
        indptr, indices = np.asarray(rows.indptr, np.int64), np.asarray(rows.indices, np.int32)
        return cls(indptr, indices, np.asarray(rows.data, np.float32), rows.shape[1], words)


Documents = list[Any] | Counts


def length(documents: Documents) -> int:
    return len(documents.indptr) - 1 if isinstance(documents, Counts) else len(documents)


def is_missing(value: object) -> bool:
    """Whether it is None, NaN, or pandas' NA or NaT."""
    if isinstance(value, float | np.floating):
        return bool(value != value)
    pandas = sys.modules.get("pandas")
    return value is None or (pandas is not None and (value is pandas.NA or value is pandas.NaT))


def as_list(column: Any) -> list[Any]:
    """The values of a pandas, Polars, Arrow or NumPy column as Python's own, or those of any other iterable."""
    for method in ("to_list", "tolist", "to_pylist"):
        if hasattr(column, method):
            return list(getattr(column, method)())
    return list(column)


def texts_of(X: Any) -> list[Any] | None:
    """`X` as a list of texts, or None if it is a matrix."""
    if type(X) is list and X and type(X[0]) is str:
        return X
    if isinstance(X, str | bytes):
        raise ValueError("expected a list of texts, but got one string; write [text]")
    if isinstance(X, Mapping) and not sparse.issparse(X):
        raise TypeError("expected a list of texts, but got a mapping; pass list(X.values())")
    if type(X).__module__.startswith("dask"):
        raise TypeError("this is a Dask collection; use the functions of textem.dask, or compute it first")
    if len(shape := getattr(X, "shape", ())) > 1:
        return _only_column(X) if shape[1:] == (1,) else None
    if not isinstance(X, Iterable):
        return None
    values = as_list(X)
    return values if _holds_text(values) or not isinstance(X, Sequence | np.ndarray) else None


def _holds_text(values: list[Any]) -> bool:
    return isinstance(next((value for value in values if not is_missing(value)), ""), str | bytes)


def _only_column(table: Any) -> list[Any] | None:
    if sparse.issparse(table) or (column := np.asarray(table).ravel()).dtype.kind not in "OSUT":
        return None
    return values if _holds_text(values := as_list(column)) else None


def columns_of(table: Any, rows: int) -> list[tuple[str, list[Label | None]]]:
    """Each column of a data frame or a dict, or one named column. Dates and other objects become text."""
    if not isinstance(table, Mapping) and not hasattr(table, "columns"):
        table = {getattr(table, "name", None) or "group": table}
    columns = []
    for name in getattr(table, "columns", table):
        values = [None if is_missing(value) else value for value in as_list(table[name])]
        if len(values) != rows:
            raise ValueError(f"there are {rows} documents, but the column {name!r} has {len(values)} values")
        columns.append((str(name), [value if isinstance(value, Label | None) else str(value) for value in values]))
    return columns


class Labels(NamedTuple):
    """The different labels, and each document's place among them, or `UNLABELED`."""

    values: list[Label]
    codes: NDArray[np.int32]

    @classmethod
    def none(cls) -> "Labels":
        return cls([], np.empty(0, np.int32))

    @classmethod
    def of(cls, y: Any) -> "Labels":
        """Missing values and blank strings are no labels."""
        if not isinstance(y, Iterable) or len(getattr(y, "shape", ())) > 1:
            y = column_or_1d(np.asarray(y), warn=True)
        elif isinstance(y, str | bytes):
            raise ValueError("expected a list of labels, but got one string")
        places: dict[Any, int] = {}
        # No NaN equals another, so each would get a place of its own.
        given = (None if type(label) is float and label != label else label for label in as_list(y))
        try:
            codes = np.array([places.setdefault(label, len(places)) for label in given], np.int32)
        except TypeError:
            if (table := np.asarray(y, object)).ndim == 2:
                return cls.of(table)
            raise ValueError("Unknown label type: each document takes one string or whole number") from None
        values = [label.item() if isinstance(label, np.generic) else label for label in places]
        labels = cls(values, codes).without([is_missing(label) or not str(label).strip() for label in values])
        for label in labels.values:
            if isinstance(label, float) and not label.is_integer():
                raise ValueError(f"Unknown label type: continuous. A label like {label} is not a class")
            if not isinstance(label, Label):
                raise ValueError(f"Unknown label type: {type(label).__name__}; use strings or whole numbers")
        return labels

    @classmethod
    def joined(cls, parts: Sequence["Labels"]) -> "Labels":
        places: dict[Label, int] = {}
        codes = [part._recoded([places.setdefault(label, len(places)) for label in part.values]) for part in parts]
        return cls(list(places), np.concatenate(codes))

    def without(self, dropped: Sequence[bool]) -> "Labels":
        """With no label in place of each of the values that is `dropped`."""
        places = np.where(dropped, UNLABELED, np.cumsum(np.logical_not(dropped)) - 1)
        return Labels(
            [label for label, drop in zip(self.values, dropped, strict=True) if not drop], self._recoded(places)
        )

    def without_marker(self, marker: Label | None) -> "Labels":
        """A marker of -1 also stands for "-1", which is what NumPy makes of it in a list of strings."""
        spellings = () if marker is None else (marker, str(marker), f"{marker}.0")
        return self.without([label in spellings for label in self.values])

    def _recoded(self, places: Any) -> NDArray[np.int32]:
        return np.array([*places, UNLABELED], np.int32)[self.codes]
