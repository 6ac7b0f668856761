"""Classes."""

import gc
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, clone

from . import _textem
from ._base import Classes
from ._inputs import Documents, Label, as_list, columns_of, embedded, length
from ._labels import UNLABELED, Labels, Placeholders
from ._results import Estimate, Explanation, Report
from ._shares import DateOrder, Period, Share, settings_of, shares_of
from ._tags import Tags
from ._warn import warn

if TYPE_CHECKING:
    from ._cluster import Cluster


@dataclass(kw_only=True, repr=False, eq=False)
class NaiveBayes(ClassifierMixin, Classes):
    """Sorts texts or counts into classes, from a few labeled rows and many unlabeled ones.

    A row is unlabeled if its label is None, NaN, blank or `unlabeled`, which is -1 as in scikit-learn. So is
    one with a label in `unlabeled_as`, which by default has "?", "NA" and the like, as in the command. `seed_words`
    gives words that stand for classes, with or without labels, and `class_shares` the shares that you know, as
    `{"complaint": 0.04}`. The default method has nothing to tune. The textbook
    methods, "em" and "supervised", take `alpha` and `cutoff`, and "em" also `max_iter`, `tol` and `unlabeled_weight`.

    A row may have several labels: as a list, in a matrix with a column for each, or joined as in "billing; login" if
    the parts are labels elsewhere. `multi_label` says so for certain, or with False, keeps such a string whole.

    `encoder` adds what a sentence-transformers model knows. In its place, every method takes `embeddings`, an array
    with a vector for each row.

    >>> texts = ["the invoice was charged twice", "the app crashes", "refund the invoice", "crashes and freezes"]
    >>> NaiveBayes().fit(texts, ["billing", "bug", None, None]).predict(["Refund?"]).tolist()
    ['billing']
    """

    method: Literal["auto", "em", "supervised"] = "auto"
    unlabeled: Label | None = -1
    unlabeled_as: Placeholders = None
    multi_label: bool | None = None
    class_shares: dict[Any, float] | None = None
    alpha: float = 1.0
    cutoff: float | None = -10.0
    max_iter: int = 50
    tol: float = 0.01
    unlabeled_weight: float = 1.0
    characters: bool = True

    def fit(
        self,
        X: Any,
        y: Any = None,
        sample_weight: Any = None,
        *,
        classes: Any = None,
        vocabulary: Iterable[str] | None = None,
        embeddings: Any = None,
    ) -> "NaiveBayes":
        """Fits on all rows. `vocabulary` names the columns of a matrix, so that the model has words.

        `sample_weight` makes each row, labeled or not, count so many times. `classes` lists classes that have no
        labeled row; with an `encoder`, their names alone will do.
        """
        documents = embedded(self._training_documents(X, vocabulary), embeddings)
        declared = [*self._declared(classes), *self._note_matrix(y)]
        return self._fit(documents, self._labels(y, documents), declared, _weights(sample_weight, documents))

    def partial_fit(
        self,
        X: Any,
        y: Any = None,
        classes: Any = None,
        sample_weight: Any = None,
        *,
        vocabulary: Iterable[str] | None = None,
        embeddings: Any = None,
    ) -> "NaiveBayes":
        """Takes in new rows without the old ones. They may add classes, and texts may add words.

        `classes` lists classes that have no row yet. With an `encoder`, their names alone will do.
        """
        if not self.__sklearn_is_fitted__():
            return self.fit(X, y, sample_weight, classes=classes, vocabulary=vocabulary, embeddings=embeddings)
        documents, declared = self._read(X, embeddings), self._declared(classes)
        labels = self._labels(y, documents).without_marker(self._marker)
        model, notes, passes = self._model.update(self, documents, labels, declared, _weights(sample_weight, documents))
        return self._take(model, notes, passes, [*self.classes_.tolist(), *labels.values, *declared])

    def predict(self, X: Any, *, embeddings: Any = None) -> NDArray[Any]:
        """Each document's likeliest class, in the labels' own type.

        With several labels a row, it is a list for each row, or a matrix of 1 and 0 if the fit was given one.
        """
        documents = self._read(X, embeddings)
        if self._model.multi_label:
            tags = self._model.tags(self, documents, self._order)
            if "_matrix_columns" in vars(self):
                return tags.astype(np.int64)
            return np.fromiter((self.classes_[row].tolist() for row in tags), object, len(tags))
        return self.classes_[self._model.predict(self, documents, self._order)]

    def predict_proba(self, X: Any, *, embeddings: Any = None) -> NDArray[np.float64]:
        """Each document's probabilities, in the order of `classes_`. With no known word, they are the class shares."""
        documents = self._read(X, embeddings)
        return self._model.probabilities(self, documents, self._order, False)

    def predict_log_proba(self, X: Any, *, embeddings: Any = None) -> NDArray[np.float64]:
        """The logs of the probabilities, with no cutoff, so they still rank documents where those round to 0 or 1."""
        documents = self._read(X, embeddings)
        return self._model.probabilities(self, documents, self._order, True)

    def familiarity(self, X: Any, *, embeddings: Any = None) -> NDArray[np.float64]:
        """From 0 for a document that is like none of the classes, to 1. Below 0.5, its class is not to be trusted.

        It is NaN for a model from a version 1 file.
        """
        documents = self._read(X, embeddings)
        return self._model.familiarity(self, documents)

    def uncovered(self, n: int = 10) -> list[tuple[float, list[str]]]:
        """The groups of training documents that no label covers, the largest first: each one's share and `n` words."""
        return self._native.uncovered(n)

    def score(self, X: Any, y: Any, sample_weight: Any = None, *, embeddings: Any = None) -> float:
        """The accuracy on the rows that have a label. With several, a row is right if all of them are."""
        documents = self._read(X, embeddings)
        labels = self._labels(y, documents).without_marker(self._marker)
        if not (labeled := labels.codes != UNLABELED).any():
            raise ValueError("no row has a label to score")
        if self._model.multi_label:
            given = np.array([set(self._model.classes_in(label)) for label in labels.values])[labels.codes[labeled]]
            tags = self._model.tags(self, documents, list(range(len(self._order))))[labeled]
            predicted = np.array([set(np.flatnonzero(row).tolist()) for row in tags])
        else:
            given = np.array([self._model.class_of(label) for label in labels.values])[labels.codes[labeled]]
            predicted = np.array(self._order)[self._model.predict(self, documents, self._order)][labeled]
        weights = None if sample_weight is None else np.asarray(sample_weight)[labeled]
        return float(np.average(given == predicted, weights=weights))

    def rename(self, names: Mapping[Any, Label]) -> "NaiveBayes":
        """Gives classes new names, from `{old: new}`. Those that end with one name are merged."""
        model, given = self._native.renamed(list(names.items())), [*self.classes_.tolist(), *names.values()]
        if columns := vars(self).get("_matrix_columns"):
            self._matrix_columns = [names.get(column, column) for column in columns]
        return self._take(model, [], self.n_iter_, given)

    def explain(
        self, X: Any, label: Label | None = None, *, top: int | None = 10, embeddings: Any = None
    ) -> list[Explanation]:
        """For each document, the words behind its score in the class `label`, or by default in its likeliest.

        It lists the `top` words that weigh most either way; with `None`, all, from the most for the class down.
        """
        documents = self._read(X, embeddings)
        wanted = None if label is None else self._model.class_of(np.asarray(label).item())
        if wanted is None and label is not None:
            raise ValueError(f"the model has no class {label!r}")
        names = dict(zip(self._order, self.classes_.tolist(), strict=True))
        with _without_collection():
            return [Explanation(names[row[0]], *row[1:]) for row in self._model.explain(self, documents, wanted, top)]

    def top_words(self, n: int = 10) -> dict[Any, list[tuple[str, float]]]:
        """For each class, the words that most set it apart, with their weights."""
        words = self._native.top_words(self, n)
        return {label: words[place] for label, place in zip(self.classes_.tolist(), self._order, strict=True)}

    def suggest(self, X: Any, y: Any = None, n: int = 20, *, embeddings: Any = None) -> NDArray[np.intp]:
        """The positions of up to `n` unlabeled rows that are most worth labeling, the best first.

        It works before any fit too, and then picks typical and varied rows.
        """
        fitted = self.__sklearn_is_fitted__()
        documents = (
            self._read(X, embeddings) if fitted else embedded(clone(self)._training_documents(X, None), embeddings)
        )
        labels = self._labels(y, documents)
        labels = labels.without_marker(self._marker) if fitted else labels.unmarked(self.unlabeled)
        return np.array(
            _textem.Classifier.suggest(self, self._model if fitted else None, documents, labels, n), np.intp
        )

    def shares(
        self,
        X: Any,
        y: Any = None,
        *,
        embeddings: Any = None,
        by: Any = None,
        within: Any = None,
        parts_of: Any = None,
        period: Period | None = None,
        date_order: DateOrder | None = None,
    ) -> list[Share]:
        """Each class's share of the documents, with a 95% interval, corrected by the labels in `y` or the model's own.

        They are overall, or `by` the columns of a data frame or a dict, and then anew `within` each group of one more
        column. Neighboring rows with the same value of `parts_of` are parts of one text, and so not independent.
        """
        documents = self._read(X, embeddings)
        settings = settings_of(length(documents), by, within, parts_of, period, date_order)
        labels = self._labels(y, documents).without_marker(self._marker)
        names = dict(zip(self._order, self.classes_.tolist(), strict=True))
        table = _textem.class_shares(self, self._model, documents, labels, settings)
        return shares_of([names[place] for place in range(len(names))], *table)

    def report(
        self,
        X: Any,
        y: Any = None,
        *,
        embeddings: Any = None,
        by: Any = None,
        title: str | None = None,
        excerpts: bool = True,
        date_order: DateOrder | None = None,
        period: Period | None = None,
    ) -> Report:
        """A page that shows the classifier on these documents, and quotes some unless `excerpts` is false.

        It compares classes `by` the columns of a data frame or a dict, which has groups, numbers or dates for each row.
        """
        documents = self._read(X, embeddings)
        labels = self._labels(y, documents).without_marker(self._marker)
        settings = [] if by is None else columns_of(by, length(documents)), title, excerpts, date_order, period
        return Report._of(*_textem.classifier_report(self, self._model, documents, labels, settings))

    @property
    def coef_(self) -> NDArray[np.float64]:
        """Classes × words: each word's weight in each class. For the textbook methods it is ln P(word | class).

        After a fit on a matrix it has that matrix's columns, with 0 for those that were dropped.
        """
        model = self._native
        return self._by_column(np.array([model.word_weights(place) for place in self._order]))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        # That bar is set on Gaussian blobs, which are not counts; MultinomialNB has the same tag.
        tags.classifier_tags.poor_score = True
        return tags

    @property
    def _marker(self) -> Label | None:
        """What means "no label" to the fitted model: never one of its classes."""
        return None if self.unlabeled is None or self._model.class_of(self.unlabeled) is not None else self.unlabeled

    @classmethod
    def _around(cls, model: _textem.Classifier) -> "NaiveBayes":
        estimator = cls(**model.parameters(), **model.words.parameters())
        if model.words.is_numbered():
            estimator.n_features_in_ = len(model.words)
        return estimator._take(model, [], 0, [])

    def _reset(self) -> None:
        super()._reset()
        self._forget("_matrix_columns")

    def _declared(self, classes: Any) -> list[Label]:
        return [] if classes is None else self._without_placeholders(Labels.of(classes)).unmarked(self.unlabeled).values

    def _note_matrix(self, y: Any) -> list[Label]:
        """The labels of the columns, if `y` is a matrix. Its answers then come as one too."""
        if (tags := Tags.of(y)) is None or tags.columns is None:
            return []
        self._matrix_columns = tags.columns
        return tags.columns

    def _labels(self, y: Any, documents: Documents) -> Labels:
        if y is None:
            return Labels.none()
        labels = Labels.of(y)
        if len(labels.codes) != length(documents):
            raise ValueError(
                f"Found input variables with inconsistent numbers of samples: {length(documents)} documents and "
                f"{len(labels.codes)} labels. Give None for each row that has no label"
            )
        return self._without_placeholders(labels)

    def _without_placeholders(self, labels: Labels) -> Labels:
        """A class of the fitted model, or one that has seed words, is never a placeholder."""
        named = [self.unlabeled, *(self.seed_words if isinstance(self.seed_words, Mapping) else ())]
        fitted = self.__sklearn_is_fitted__()
        return labels.without_placeholders(
            self.unlabeled_as, lambda label: label in named or (fitted and self._model.class_of(label) is not None)
        )

    def _fit(
        self,
        source: "Documents | Cluster",
        labels: Labels,
        declared: Iterable[Label] = (),
        weights: Iterable[float] = (),
    ) -> "NaiveBayes":
        if not len(labels.codes) and not self.seed_words and not (declared and self.encoder):
            raise ValueError("NaiveBayes requires y to be passed, but the target y is None; give labels or seed_words")
        declared = [*declared, *Labels.of(list(self.seed_words or ())).values]
        if self.unlabeled not in declared:
            labels = labels.without_marker(self.unlabeled) if declared else labels.unmarked(self.unlabeled)
        self._take(*_textem.Classifier.fit(self, source, labels, declared, list(weights)), [*labels.values, *declared])
        if self._model.multi_label and self.multi_label is None and not isinstance(labels.values[0], tuple):
            warn("some rows have several labels, so each row gets a list; multi_label=False keeps a string whole")
        return self

    def _take(self, model: _textem.Classifier, notes: list[str], passes: int, given: list[Any]) -> "NaiveBayes":
        # Classes are spelled as they were given, and sorted as `numpy.unique` would, which metrics rely on.
        given = [label for one in given for label in (one if isinstance(one, tuple) else [one])]
        spellings, known = {model.class_of(label): label for label in given}, set(given)
        names = [name if name in known else spellings.get(place, name) for place, name in enumerate(model.classes)]
        self._model = model
        self._order = sorted(range(len(names)), key=lambda place: (isinstance(names[place], str), names[place]))
        if columns := vars(self).get("_matrix_columns"):
            self._order.sort(key=lambda place: [*map(model.class_of, columns), place].index(place))
        texts = any(isinstance(name, str) for name in names)
        self.classes_: NDArray[Any] = np.array([names[place] for place in self._order], object if texts else None)
        self.n_iter_ = max(passes, 1)
        self.class_count_ = np.array(model.class_sizes)[self._order]
        self.class_prior_ = np.array(model.prior)[self._order]
        self.estimate_ = None if model.estimate is None else Estimate(*model.estimate)
        self.accuracy_of_words_ = model.accuracy_of_words
        self._accept(model.words, notes)
        return self


def _weights(sample_weight: Any, documents: Documents) -> list[float]:
    if sample_weight is None:
        return []
    weights = np.asarray(sample_weight, np.float64)
    if weights.shape not in ((), (length(documents),)):
        raise ValueError(f"sample_weight has the shape {weights.shape}, but there are {length(documents)} documents")
    if not weights.any():
        raise ValueError("sample_weight is zero for all rows; at least one weight must be above zero")
    return as_list(np.broadcast_to(weights, length(documents)))


@contextmanager
def _without_collection() -> Iterator[None]:
    """While millions of tuples are made, Python would search them for cycles again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
