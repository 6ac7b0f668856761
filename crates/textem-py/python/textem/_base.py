"""What the estimators share. The native module reads their parameters by name."""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Integral
from os import PathLike
from typing import Any

import numpy as np
from joblib.parallel import get_active_backend
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_non_negative, validate_data

from . import _textem
from ._inputs import Counts, Documents, as_list, embedded, texts_of
from ._warn import warn


@dataclass(kw_only=True, repr=False, eq=False)
class TextEstimator(BaseEstimator):
    """The text settings, and the resources of a job. `docs/python.md` describes each."""

    lowercase: bool = True
    fold_accents: bool = False
    stem: bool = False
    pairs: bool = False
    characters: bool = False
    token_pattern: str | None = None
    find_phrases: bool = False
    phrases: Collection[str] | None = None
    languages: str | Collection[str] | None = None
    drop_function_words: bool | None = None
    drop_numbers: bool | None = None
    drop_links: bool | None = None
    keep_clutter: bool = False
    drop_boilerplate: bool | None = None
    stop_words: Collection[str] | None = None
    min_length: int = 1
    min_documents: int | None = None
    max_share: float = 1.0
    max_words: int | None = None
    n_jobs: int | None = None
    max_memory: int | str | None = None
    verbose: bool | int = False

    def __sklearn_is_fitted__(self) -> bool:
        return "_model" in vars(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        return tags

    @property
    def _n_jobs(self) -> int | None:
        """A worker of a parallel search keeps to its share of the cores, which joblib puts in the environment."""
        if self.n_jobs is not None or not get_active_backend()[0].nesting_level:
            return self.n_jobs
        share = os.environ.get("OMP_NUM_THREADS", "")
        return max(int(share), 1) if share.isdecimal() else 1

    def _require_fit(self) -> None:
        if "_model" not in vars(self):
            raise NotFittedError(f"This {type(self).__name__} instance is not fitted yet. Call 'fit' first.")

    def _forget(self, *attributes: str) -> None:
        """Drops attributes of an earlier fit."""
        for attribute in attributes:
            self.__dict__.pop(attribute, None)

    def _word_lists(self) -> tuple[list[str], list[str] | None, list[str]]:
        """The phrases, the languages and the stop words."""
        if isinstance(self.stop_words, str):
            raise ValueError(
                f"stop_words takes a list of words, got {self.stop_words!r}; "
                "for a language's own list, set drop_function_words=True"
            )
        if isinstance(self.phrases, str):
            raise ValueError(f"phrases takes a list such as ['new_york'], got {self.phrases!r}")
        languages = self.languages.split(",") if isinstance(self.languages, str) else self.languages
        return _words(self.phrases), None if languages is None else _words(languages), _words(self.stop_words)


def _words(words: Iterable[str] | None) -> list[str]:
    """A set has no order of its own, and a model's bytes must not depend on one."""
    return [] if words is None else sorted(words) if isinstance(words, set | frozenset) else as_list(words)


@dataclass(kw_only=True, repr=False, eq=False)
class Model(TextEstimator):
    """An estimator that takes texts or counts, and is saved as a `.textem` file."""

    seed_words: Mapping[Any, str | Collection[str]] | None = None
    random_state: int | np.random.RandomState | np.random.Generator | None = None
    checkpoint: str | PathLike[str] | None = None

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the file that `textem.load` and the `textem` command read. A failure leaves an older file whole."""
        self._native.save(path)

    @property
    def words_(self) -> NDArray[np.object_]:
        """The word of each column of every table. Counts keep all their columns, numbered if they have no names."""
        words, columns = self._native.words, vars(self).get("_columns", [])
        if words.is_nameless():
            columns = [str(column) for column in range(getattr(self, "n_features_in_", 0))]
        given = set(columns)
        return np.array([*columns, *(word for word in words.list() if word not in given)], object)

    def _by_column(self, table: NDArray[np.float64]) -> NDArray[np.float64]:
        """A table over the model's own words, laid out as `words_`, with 0 for the words that it dropped."""
        own, columns = self._native.words.list(), self.words_.tolist()
        if own == columns:
            return table
        places = {word: place for place, word in enumerate(columns)}
        wide = np.zeros((len(table), len(columns)))
        wide[:, [places[word] for word in own]] = table
        return wide

    @property
    def _native(self) -> _textem.Topics | _textem.Classifier:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags

    def _seed(self) -> int:
        state = self.random_state
        if isinstance(state, np.random.RandomState | np.random.Generator):
            return int.from_bytes(state.bytes(8), "little")
        if state is None or (isinstance(state, Integral) and 0 <= int(state) < 2**64):
            return int(state or 0)
        raise ValueError(f"random_state must be None, a whole number from 0 or a NumPy generator, got {state!r}")

    def _seed_words(self) -> list[tuple[str, list[str]]]:
        if not isinstance(self.seed_words, Mapping | None):
            raise ValueError("seed_words takes a mapping, such as {'billing': ['invoice', 'refund']}")
        groups = (self.seed_words or {}).items()
        return [(str(name), words.split() if isinstance(words, str) else _words(words)) for name, words in groups]

    def _reset(self) -> None:
        self._forget("_model", "_columns", "n_features_in_", "feature_names_in_")

    def _training_documents(self, X: Any, vocabulary: Iterable[str] | None) -> Documents:
        """Reads the input of a new fit. A matrix's words are the `vocabulary`, or else a data frame's columns."""
        self._reset()
        if (texts := texts_of(X)) is not None:
            if vocabulary is not None:
                raise ValueError("vocabulary names the columns of a matrix of counts, but X holds texts")
            return texts
        matrix = self._matrix(X, reset=True)
        words = getattr(self, "feature_names_in_", None) if vocabulary is None else vocabulary
        if isinstance(words, Mapping):
            words = sorted(words, key=words.__getitem__)
        if words is not None:
            self._columns = _words(words)
            if len(self._columns) != matrix.shape[1]:
                raise ValueError(f"the vocabulary has {len(self._columns)} words, but X has {matrix.shape[1]} columns")
        return Counts.of(matrix, vars(self).get("_columns"))

    def _documents(self, X: Any) -> Documents:
        """Reads the input of a fitted model."""
        self._require_fit()
        texts = texts_of(X)
        return Counts.of(self._matrix(X, reset=False), vars(self).get("_columns")) if texts is None else texts

    def _matrix(self, X: Any, *, reset: bool) -> Any:
        try:
            matrix = validate_data(self, X, reset=reset, accept_sparse="csr", dtype=[np.float32, np.float64, np.int64])
        except ValueError as error:
            if "could not convert string" not in str(error):
                raise
            raise ValueError(
                f"{error}. Pass one column of texts, or a matrix of counts; join lists of tokens with spaces"
            ) from None
        check_non_negative(matrix, type(self).__name__)
        return matrix

    def _accept(self, words: _textem.Words, notes: Iterable[str]) -> None:
        """Ends a fit: passes its notes on, and keeps a matrix's words only if they are not the model's own."""
        if "_columns" in vars(self) and self._columns == words.list():
            del self._columns
        warn(*notes)


@dataclass(kw_only=True, repr=False, eq=False)
class Classes(Model):
    """A model that gives each document a class, and may use its vector."""

    encoder: str | PathLike[str] | None = None
    # The encoder that a loaded file named. It is looked for, but a file alone never starts a download.
    _named_by_file: object = field(default=None, init=False)

    @property
    def _native(self) -> _textem.Classifier:
        self._require_fit()
        return self._model

    def _read(self, X: Any, embeddings: Any) -> Documents:
        """Reads the input of a fitted model. Only an `encoder` that the user has named may be downloaded."""
        documents = self._documents(X)
        if (embeddings is not None) != self._model.takes_embeddings:
            how = (
                "without embeddings; leave them out"
                if embeddings is not None
                else "with embeddings; give them here too"
            )
            raise ValueError(f"the model was fitted {how}")
        if self._model.lacks_encoder and self.encoder != self._named_by_file:
            self._model: _textem.Classifier = self._model.with_encoder(self)
        return embedded(documents, embeddings)
