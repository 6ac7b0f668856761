"""Cross-validation on partly labeled rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedKFold

from ._inputs import Label
from ._labels import UNLABELED, Labels, Placeholders


class LabeledKFold(StratifiedKFold):
    """Stratified folds of the labeled rows. Every fold trains on all the unlabeled ones, and tests on none.

    A row is unlabeled as it is for `NaiveBayes`.

    >>> [test.tolist() for _, test in LabeledKFold(2).split(range(5), ["a", "a", None, "b", "b"])]
    [[0, 3], [1, 4]]
    """

    def __init__(
        self,
        n_splits: int = 5,
        *,
        shuffle: bool = False,
        random_state: Any = None,
        unlabeled: Label | None = -1,
        unlabeled_as: Placeholders = None,
    ) -> None:
        super().__init__(n_splits, shuffle=shuffle, random_state=random_state)
        self.unlabeled = unlabeled
        self.unlabeled_as = unlabeled_as

    def split(self, X: Any, y: Any, groups: Any = None) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
        """The positions of each fold's training and test rows."""
        labels = Labels.of(y).without_placeholders(self.unlabeled_as, lambda label: label == self.unlabeled)
        codes = labels.unmarked(self.unlabeled).codes
        labeled = np.flatnonzero(codes != UNLABELED)
        for _, test in super().split(labeled, codes[labeled], groups):
            yield np.delete(np.arange(len(codes)), labeled[test]), labeled[test]
