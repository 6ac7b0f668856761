"""Labels, and the marks that stand for none."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import column_or_1d

from . import _textem
from ._inputs import Label, as_list, is_missing
from ._tags import Tags
from ._warn import warn

UNLABELED = -1
Placeholders = Label | Collection[Label] | None


class Labels(NamedTuple):
    """The different labels, and each document's place among them, or `UNLABELED`."""

    values: list[Any]
    """Single labels, or tuples of several."""
    codes: NDArray[np.int32]

    @classmethod
    def none(cls) -> "Labels":
        return cls([], np.empty(0, np.int32))

    @classmethod
    def of(cls, y: Any) -> "Labels":
        """Missing values and blank strings are no labels."""
        if (tags := Tags.of(y)) is not None:
            return cls.of_tags(tags)
        if not isinstance(y, Iterable) or len(getattr(y, "shape", ())) > 1:
            y = column_or_1d(np.asarray(y), warn=True)
        elif isinstance(y, str | bytes | Mapping):
            raise ValueError(f"expected a list of labels, but got one {type(y).__name__}")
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
    def of_tags(cls, tags: Tags) -> "Labels":
        places: dict[tuple[Label, ...], int] = {}
        codes = [UNLABELED if row is None else places.setdefault(row, len(places)) for row in tags.rows]
        return cls(list(places), np.array(codes, np.int32))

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

    def without_placeholders(self, given: Placeholders, is_spared: Callable[[Label], bool]) -> "Labels":
        """Without the `given` labels, or by default those such as "NA" that the command reads as no label."""
        named = [] if given is None else [given] if isinstance(given, Label) else as_list(given) or [""]
        doubted = [label for label in self.values if not is_spared(label)]
        found, notes = _textem.placeholders(doubted, [str(label) for label in named])
        warn(*notes)
        dropped = {label for label, is_placeholder in zip(doubted, found, strict=True) if is_placeholder}
        return self.without([label in dropped for label in self.values]) if dropped else self

    def without_marker(self, marker: Label | None) -> "Labels":
        """A marker of -1 also stands for "-1", which is what NumPy makes of it in a list of strings."""
        spellings = () if marker is None else (marker, str(marker), f"{marker}.0")
        return self.without([label in spellings for label in self.values])

    def unmarked(self, marker: Label | None) -> "Labels":
        """Without the `marker`, unless it is -1 and the other labels show that to be a point of their scale."""
        spellings = {str(label).removeprefix("+").removesuffix(".0") for label in self.values}
        labels = self.without_marker(marker)
        if marker != -1 or "-1" not in spellings:
            return labels
        is_sign = spellings == {"-1", "0", "1"}
        if spellings == {"-1", "1"} or "-2" in spellings or (is_sign and UNLABELED in self.codes):
            warn("among these labels -1 is a class; set unlabeled=None to say so")
            return self
        if is_sign and np.mean(labels.codes == UNLABELED) < 0.5:
            warn("the labels are -1, 0 and 1, and -1 is read as no label; if it is a class, set unlabeled=None")
        return labels

    def _recoded(self, places: Any) -> NDArray[np.int32]:
        return np.array([*places, UNLABELED], np.int32)[self.codes]
