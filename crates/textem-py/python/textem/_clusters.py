"""Groups that are found with no label."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClusterMixin

from . import _textem
from ._base import Classes
from ._inputs import embedded
from ._nb import NaiveBayes


@dataclass(repr=False, eq=False)
class Clusters(ClusterMixin, Classes):
    """Sorts texts or counts into `n_clusters` groups, or as many as it finds, and names them.

    After a fit, `labels_` has each row's group, `names_` and `sizes_` describe the groups, and `typical_` has the rows
    of each one's most typical documents. `classifier_` is the same model as a `NaiveBayes`, to rename and refine.
    `encoder` and `embeddings` are as for that.

    >>> texts = ["refund invoice", "invoice charge refund", "charge refund", "app crash", "crash freeze", "freeze app"]
    >>> groups = Clusters(2).fit(texts * 3)
    >>> "refund" in groups.names_[groups.predict(["A refund?"])[0]]
    True
    """

    n_clusters: int | None = None
    _: KW_ONLY
    characters: bool = True

    def fit(
        self, X: Any, y: Any = None, *, vocabulary: Iterable[str] | None = None, embeddings: Any = None
    ) -> "Clusters":
        """Finds the groups, about the largest first. `vocabulary` names the columns of a matrix. `y` is not used."""
        if self.seed_words:
            raise ValueError("groups take no seed_words; give them to NaiveBayes")
        documents = embedded(self._training_documents(X, vocabulary), embeddings)
        self._model, self.typical_ = _textem.Classifier.cluster(self, documents)
        self._accept(self._model.words, [])
        self.names_ = np.array(self._model.classes, object)
        self.labels_ = self._model.predict(self, documents, list(range(len(self.names_))))
        self.sizes_ = np.bincount(self.labels_, minlength=len(self.names_))
        self.classifier_ = NaiveBayes._around(self._model)
        for name in vars(self).keys() & {"_columns", "n_features_in_", "feature_names_in_"}:
            setattr(self.classifier_, name, getattr(self, name))
        return self

    def predict(self, X: Any, *, embeddings: Any = None) -> NDArray[np.intp]:
        """Each document's group, as a place in `names_`."""
        documents = self._read(X, embeddings)
        return self._model.predict(self, documents, list(range(len(self.names_))))

    def predict_proba(self, X: Any, *, embeddings: Any = None) -> NDArray[np.float64]:
        """Each document's probability for each group. No label has checked them."""
        documents = self._read(X, embeddings)
        return self._model.probabilities(self, documents, list(range(len(self.names_))), False)
