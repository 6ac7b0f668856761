"""Documents and columns, from the many forms that users have them in."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Label = str | int | float | bool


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


class Embedded(NamedTuple):
    """Texts or counts, with a vector for each."""

    documents: list[Any] | Counts
    embeddings: NDArray[np.float32]


Documents = list[Any] | Counts | Embedded


def embedded(documents: Documents, embeddings: Any) -> Documents:
    """The documents with the rows of an array, or a column of lists, if there is one."""
    if embeddings is None or isinstance(documents, Embedded):
        return documents
    try:
        is_column = len(getattr(embeddings, "shape", ())) < 2
        with np.errstate(over="ignore"):
            vectors = np.asarray(as_list(embeddings) if is_column else embeddings, np.float32)
    except (TypeError, ValueError) as error:
        raise ValueError(f"embeddings must be rows of numbers, all of one length: {error}") from None
    if vectors.ndim != 2 or len(vectors) != length(documents) or not vectors.shape[1]:
        raise ValueError(
            f"embeddings has the shape {vectors.shape}; give a row for each of the {length(documents)} documents"
        )
    return Embedded(documents, vectors)


def length(documents: Documents) -> int:
    if isinstance(documents, Embedded):
        return len(documents.embeddings)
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
    if isinstance(table, str):
        raise ValueError(f"by takes the column's values, not its name; write by=frame[{table!r}]")
    if not isinstance(table, Mapping) and not hasattr(table, "columns"):
        table = {getattr(table, "name", None) or "group": table}
    columns = []
    # The `columns` of an Arrow table are not names.
    for name in table.schema.names if hasattr(table, "to_batches") else getattr(table, "columns", table):
        column = table[name]
        if isinstance(column, np.ndarray) and column.dtype.kind == "M":
            # NumPy lists a finer time as an integer.
            column = column.astype("datetime64[s]")
        values = [None if is_missing(value) else value for value in as_list(column)]
        if len(values) != rows:
            raise ValueError(f"there are {rows} documents, but the column {name!r} has {len(values)} values")
        columns.append((str(name), [value if isinstance(value, Label | None) else str(value) for value in values]))
    return columns
