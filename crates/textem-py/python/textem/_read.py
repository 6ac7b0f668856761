"""Files and folders as texts for the estimators."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from types import SimpleNamespace
from typing import Any, Literal, overload

from . import _textem
from ._warn import warn

_Path = str | PathLike[str]


@dataclass(frozen=True, repr=False)
class Documents(Sequence[str]):
    """A sequence of texts, which any estimator takes. Each of its lists has one entry a text."""

    texts: list[str]
    labels: list[Any]
    """From the label column, the subfolder or the metadata. `None` marks a text without one, and a list several."""
    ids: list[Any]
    columns: dict[str, list[Any]]
    """All columns of the inputs and of the metadata, as `pandas.DataFrame` takes them."""
    notes: list[str]
    """The choices that were made while reading, such as which column holds the text."""

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[str]:
        return iter(self.texts)

    @overload
    def __getitem__(self, place: int) -> str: ...
    @overload
    def __getitem__(self, place: slice) -> list[str]: ...
    def __getitem__(self, place: int | slice) -> str | list[str]:
        return self.texts[place]

    def __repr__(self) -> str:
        labeled = sum(label is not None for label in self.labels)
        return f"<Documents: {len(self)} texts, {labeled} labeled, with columns {list(self.columns)}>"


def read(
    path: _Path | Iterable[_Path],
    *,
    split: Literal["paragraphs"] | int | None = None,
    metadata: _Path | None = None,
    text_column: str | Sequence[str] = (),
    label_column: str | Sequence[str] = (),
    id_column: str | None = None,
    first_label: bool = False,
    unlabeled_as: Sequence[str] | None = None,
    format: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    max_memory: str | int | None = None,
    n_jobs: int | None = None,
) -> Documents:
    """Reads files or folders of any format with text that the `textem` command reads: PDF, Word, mail, tables and more.

    The parameters are the command's options for reading. All texts are returned in memory, and `max_memory` bounds what
    the reading takes beside them. A file of a folder that cannot be read is left out with a warning that names it.
    """
    labels = _names(label_column)
    settings = SimpleNamespace(
        split=None if split is None else str(split),
        metadata=metadata,
        text_columns=_names(text_column),
        label_column=labels[0] if len(labels) == 1 else None,
        tag_columns=labels if len(labels) > 1 else [],
        id_column=id_column,
        first_label=first_label,
        unlabeled_as=[] if unlabeled_as is None else _names(unlabeled_as) or [""],
        format=format,
        encoding=encoding,
        header=header,
        sheet=sheet,
        max_memory=None if max_memory is None else str(max_memory),
        _n_jobs=n_jobs,
        verbose=False,
    )
    fields = _textem.read([path] if isinstance(path, str | PathLike) else list(path), settings)
    warn(*fields.pop("warnings"))
    return Documents(**fields)


def _names(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
