"""Texts to counts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import TransformerMixin

from . import _textem
from ._base import TextEstimator
from ._inputs import texts_of


@dataclass(kw_only=True, repr=False, eq=False)
class Vectorizer(TransformerMixin, TextEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Counts the words of texts in any language, in place of scikit-learn's `CountVectorizer`.

    The counts are a CSR matrix of `float32`, with the most frequent word first. By default words are lowercased, and
    those in only one document are dropped unless the corpus is small.

    >>> Vectorizer().fit_transform(["red red blue", "blue red"]).toarray().tolist()
    [[2.0, 1.0], [1.0, 1.0]]
    """

    def fit(self, X: Any, y: Any = None) -> "Vectorizer":
        """Picks the vocabulary."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> sparse.csr_matrix:
        """Picks the vocabulary and counts the texts, in one pass."""
        self._model, arrays = _textem.Words.fit(self, _texts(X))
        self.vocabulary_ = {word: column for column, word in enumerate(self._model.list())}
        return self._matrix(arrays)

    def transform(self, X: Any) -> sparse.csr_matrix:
        """Counts the known words of each text. A missing text has none."""
        self._require_fit()
        return self._matrix(self._model.transform(self, _texts(X)))

    def inverse_transform(self, X: Any) -> list[NDArray[np.object_]]:
        """The words that each row counts."""
        words = self.get_feature_names_out()
        return [words[row.nonzero()[1]] for row in sparse.csr_matrix(X)]

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The word of each column."""
        self._require_fit()
        return np.array(self._model.list(), object)

    def build_analyzer(self) -> Callable[[str], list[str]]:
        """A function that gives a text's known words, in order."""
        self._require_fit()
        return self._model.tokens

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _matrix(self, arrays: tuple[Any, Any, Any]) -> sparse.csr_matrix:
        return sparse.csr_matrix(arrays, shape=(len(arrays[2]) - 1, len(self._model)))


def _texts(X: Any) -> list[Any]:
    if (texts := texts_of(X)) is None:
        raise ValueError("expected one column of texts")
    return texts
