"""Topics."""

import math
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.base import OneToOneFeatureMixin, TransformerMixin

from . import _textem
from ._base import Model
from ._inputs import Documents, columns_of, length
from ._results import Evaluation, Report, Trial
from ._shares import DateOrder, Period, Share, settings_of, shares_of
from ._warn import warn

if TYPE_CHECKING:
    from ._cluster import Cluster

MEASURES = ("npmi", "umass", "uci", "c_v")


@dataclass(repr=False, eq=False)
class LDA(TransformerMixin, Model):
    """Finds the topics of texts or counts, in place of scikit-learn's `LatentDirichletAllocation`.

    Only `n_components`, the number of topics, needs thought; None picks it by trying several. `effort` trades time for
    quality, and `seed_words` names the first topics and holds them in place. `method="vem"` is the textbook method,
    which takes `max_iter` and `tol`. Topics count from 0, with the same numbers as in the command and the report.

    >>> texts = ["the cat chased a mouse", "a mouse fled the cat", "rain and wind today", "more wind, more rain"]
    >>> sorted(sorted(words) for words in LDA(2).fit(texts).top_words(2))
    [['cat', 'mouse'], ['rain', 'wind']]
    """

    n_components: int | None = 10
    _: KW_ONLY
    method: Literal["collapsed", "vem"] = "collapsed"
    effort: float = 1.0
    doc_topic_prior: float | None = None
    learn_doc_topic_prior: bool = True
    topic_word_prior: float | None = None
    max_iter: int | None = None
    tol: float | None = None

    def fit(self, X: Any, y: Any = None, *, vocabulary: Iterable[str] | None = None) -> "LDA":
        """Fits topics. `vocabulary` names the columns of a matrix, so that the model has words and can read text."""
        return self._fit(self._training_documents(X, vocabulary))

    def fit_transform(self, X: Any, y: Any = None, *, vocabulary: Iterable[str] | None = None) -> NDArray[np.float64]:
        """Fits topics, and gives each document's shares of them."""
        documents = self._training_documents(X, vocabulary)
        return self._fit(documents)._model.transform(self, documents)

    def partial_fit(self, X: Any, y: Any = None, *, vocabulary: Iterable[str] | None = None) -> "LDA":
        """Takes in new documents without the old ones. Topics keep their numbers, and texts may add words."""
        if not self.__sklearn_is_fitted__():
            return self.fit(X, vocabulary=vocabulary)
        return self._take(*self._model.update(self, self._documents(X)))

    def sweep(
        self,
        X: Any,
        n_components: Iterable[int] = (),
        *,
        seeds: int | None = None,
        vocabulary: Iterable[str] | None = None,
    ) -> list[Trial]:
        """Tries each number of topics from so many seeds, by default three, and is left fitted with the best.

        With no numbers given, it tries those that suit the corpus's size.
        """
        return self._sweep(self._training_documents(X, vocabulary), list(n_components), seeds)

    def transform(self, X: Any) -> NDArray[np.float64]:
        """Each document's shares of the topics, which sum to 1. With no known word, they are the prior's."""
        documents = self._documents(X)
        return self._model.transform(self, documents)

    def perplexity(self, X: Any) -> float:
        """How well half of each document predicts the other half; lower is better. Use new documents."""
        documents = self._documents(X)
        return self._model.evaluate(self, documents, 2, None)[0]

    def score(self, X: Any, y: Any = None) -> float:
        """The log likelihood per token behind `perplexity`; higher is better."""
        return -math.log(self.perplexity(X))

    def coherence(
        self,
        X: Any,
        measure: Literal["npmi", "umass", "uci", "c_v"] = "npmi",
        *,
        top: int = 10,
        window: int | None = None,
    ) -> NDArray[np.float64]:
        """For each topic, how much its `top` words go together in the documents; higher is better."""
        if measure not in MEASURES:
            raise ValueError(f"the measure must be one of {', '.join(MEASURES)}, got {measure!r}")
        return self._scores(X, top, window)[2][:, MEASURES.index(measure)]

    def evaluate(self, X: Any, *, top: int = 10, window: int | None = None) -> Evaluation:
        """Perplexity, diversity and mean coherence, in one pass."""
        perplexity, diversity, coherence = self._scores(X, top, window)
        return Evaluation(perplexity, diversity, *coherence.mean(axis=0).tolist())

    def top_words(self, n: int = 10, *, relevance: float | None = None) -> list[list[str]]:
        """Each topic's own words; or by `relevance`, where 1 ranks by probability and 0 by how particular a word is."""
        if relevance is not None and not 0 <= relevance <= 1:
            raise ValueError(f"relevance must be from 0 to 1, got {relevance}")
        return self._native.top_words(n, relevance)

    def shares(
        self,
        X: Any,
        *,
        by: Any = None,
        within: Any = None,
        parts_of: Any = None,
        period: Period | None = None,
        date_order: DateOrder | None = None,
    ) -> list[Share]:
        """Each topic's share of the average document, with a 95% interval.

        They are overall, or `by` the columns of a data frame or a dict, and then anew `within` each group of one more
        column. Neighboring rows with the same value of `parts_of` are parts of one text, and so not independent.
        """
        documents = self._documents(X)
        settings = settings_of(length(documents), by, within, parts_of, period, date_order)
        names = [name or f"topic_{topic}" for topic, name in enumerate(self._model.names)]
        return shares_of(names, *_textem.topic_shares(self, self._model, documents, settings))

    def report(
        self,
        X: Any,
        *,
        by: Any = None,
        title: str | None = None,
        excerpts: bool = True,
        date_order: DateOrder | None = None,
        period: Period | None = None,
    ) -> Report:
        """A page that shows the topics on these documents, and quotes some unless `excerpts` is false.

        It compares topics `by` the columns of a data frame or a dict, which has groups, numbers or dates for each row.
        """
        documents = self._documents(X)
        settings = [] if by is None else columns_of(by, length(documents)), title, excerpts, date_order, period
        return Report._of(*_textem.topics_report(self, self._model, documents, settings))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The names of `transform`'s columns, as the command writes them: `topic_0`, or `topic_0_name`."""
        names = enumerate(self._native.names)
        if hasattr(self, "n_features_in_"):
            # It checks `input_features` against the fit's columns.
            OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        return np.array([f"topic_{topic}_{name}" if name else f"topic_{topic}" for topic, name in names], object)

    @cached_property
    def components_(self) -> NDArray[np.float64]:
        """Topics × words: each word's expected count in each topic, plus its prior. It is read-only.

        After a fit on a matrix it has that matrix's columns, with 0 for those that were dropped.
        """
        weights = self._by_column(self._native.weights().T)
        weights.flags.writeable = False
        return weights

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "components_"}

    @property
    def _native(self) -> _textem.Topics:
        self._require_fit()
        return self._model

    @classmethod
    def _around(cls, model: _textem.Topics) -> "LDA":
        estimator = cls(len(model.alpha), method=model.method, **model.words.parameters())
        if model.words.is_numbered():
            estimator.n_features_in_ = len(model.words)
        return estimator._take(model, [])

    def _fit(self, source: "Documents | Cluster") -> "LDA":
        if self.n_components is None:
            self._sweep(source, None, None)
            return self
        self._forget("trials_")
        return self._take(*_textem.Topics.fit(self, source))

    def _sweep(self, source: "Documents | Cluster", topics: list[int] | None, seeds: int | None) -> list[Trial]:
        fit, trials = _textem.Topics.sweep(self, source, topics, seeds)
        self._take(*fit).trials_ = [Trial(*trial) for trial in trials]
        return self.trials_

    def _take(self, model: _textem.Topics, notes: list[str]) -> "LDA":
        self._forget("components_")
        self._model: _textem.Topics = model
        self.n_components_ = len(model.alpha)
        self.n_iter_ = len(model.convergence)
        self.doc_topic_prior_ = np.array(model.alpha)
        self.topic_word_prior_ = model.eta
        self.topic_shares_ = np.array(model.shares)
        self.topic_names_ = model.names
        self.trials_: list[Trial]
        self._accept(model.words, notes)
        return self

    def _scores(self, X: Any, top: int, window: int | None) -> tuple[float, float, NDArray[np.float64]]:
        documents = self._documents(X)
        perplexity, diversity, coherence, absent = self._model.evaluate(self, documents, top, window)
        if absent:
            warn(f"no document has the top words {absent[:20]}, so coherence leaves them out")
        return perplexity, diversity, np.array(coherence)
