"""Fits and applies models on Dask bags and dataframes. It needs the extra: `pip install 'textem[dask]'`.

The documents are a bag of texts, of (text, label) pairs or of dicts, a series of texts, or a dataframe. Dicts and
dataframes have them under `text_column`, and their labels under `label_column`.
"""

import copy
import uuid
from collections.abc import Mapping
from operator import getitem
from typing import Any, TypeVar

import numpy as np

try:
    from dask.bag.core import Bag
    from dask.base import compute, is_dask_collection
    from dask.delayed import delayed
    from distributed import get_client
except ImportError as error:
    raise ImportError("textem.dask needs Dask; run: pip install 'textem[dask]'") from error

from . import _textem
from ._cluster import Cluster
from ._dask_labels import with_own_types
from ._inputs import as_list
from ._labels import Labels
from ._lda import LDA
from ._nb import NaiveBayes

__all__ = ["fit", "predict", "predict_proba", "transform"]

Model = TypeVar("Model", LDA, NaiveBayes)


def fit(estimator: Model, documents: Any, *, text_column: str = "text", label_column: str = "label") -> Model:
    """Fits `estimator` on the current `distributed.Client`, and returns it. The model is the same as on one machine.

    With no client, the partitions are computed and the fit runs in this process.
    """
    if not is_dask_collection(documents):
        raise TypeError(f"expected a Dask bag, series or dataframe, got {type(documents).__name__}; use estimator.fit")
    labeled = isinstance(estimator, NaiveBayes)
    if getattr(documents, "ndim", 1) == 2:
        wants_labels = labeled and (label_column in documents.columns or not estimator.seed_words)
        documents = documents[[text_column, label_column] if wants_labels else [text_column]]
    read = delayed(_read)
    parts = [read(part, text_column, label_column if labeled else None) for part in documents.to_delayed()]
    source: list[Any] | Cluster
    try:
        client = get_client()
    except ValueError:
        texts, labels = zip(*compute(*parts), strict=True)
        source = [text for part in texts for text in part]
    else:
        if estimator.checkpoint is not None:
            raise ValueError("a fit on a cluster takes no checkpoint: Dask computes again what a worker loses")
        halves = client.compute([delayed(getitem)(part, half) for half in (0, 1) for part in parts])
        source, labels = Cluster(client, halves[: len(parts)]), client.gather(halves[len(parts) :])
        if labeled:
            marks = client.gather(client.map(_textem.marks, halves[: len(parts)]))
            source.marks = [mark for part in marks for mark in part]
        del halves
    estimator._reset()
    if not isinstance(estimator, NaiveBayes):
        return estimator._fit(source)
    joined = with_own_types(Labels.joined(labels), documents, label_column)
    return estimator._fit(source, estimator._without_placeholders(joined))


def predict(model: NaiveBayes, documents: Any, *, text_column: str = "text") -> Any:
    """Each document's likeliest class, lazily: a bag for a bag, or else a series with the documents' index."""
    return _apply(model, "predict", documents, text_column)


def predict_proba(model: NaiveBayes, documents: Any, *, text_column: str = "text") -> Any:
    """Each document's probabilities, lazily: a bag of lists, or else a dataframe with a column for each class."""
    return _apply(model, "predict_proba", documents, text_column)


def transform(model: LDA, documents: Any, *, text_column: str = "text") -> Any:
    """Each document's topic shares, lazily: a bag of lists, or else a dataframe with a column for each topic."""
    return _apply(model, "transform", documents, text_column)


def _read(partition: Any, text_column: str, label_column: str | None) -> tuple[list[Any], Labels]:
    """One partition's texts and labels."""
    if getattr(partition, "ndim", 1) == 2:
        texts = as_list(partition[text_column])
        labels = partition[label_column] if label_column in partition.columns else [None] * len(texts)
    else:
        pairs = [_pair(item, text_column, label_column) for item in as_list(partition)]
        texts, labels = [text for text, _ in pairs], [label for _, label in pairs]
    return texts, Labels.none() if label_column is None else Labels.of(labels)


def _pair(item: Any, text_column: str, label_column: str | None) -> tuple[Any, Any]:
    if isinstance(item, Mapping):
        return item[text_column], item.get(label_column)
    return item if isinstance(item, tuple) and len(item) == 2 else (item, None)


def _apply(model: LDA | NaiveBayes, method: str, documents: Any, text_column: str) -> Any:
    model._require_fit()
    # One copy in the graph, which later fits of `model` do not change. Dask runs partitions side by side already.
    frozen = copy.copy(model).set_params(n_jobs=1, verbose=False)
    shared = delayed(frozen, name=f"textem-model-{uuid.uuid4().hex}", traverse=False)
    if isinstance(documents, Bag):
        return documents.map_partitions(_apply_to_items, shared, method, text_column)
    texts = documents[text_column] if documents.ndim == 2 else documents
    return texts.map_partitions(_apply_to_series, shared, method, meta=_apply_to_series(texts._meta, frozen, method))


def _apply_to_items(items: Any, model: LDA | NaiveBayes, method: str, text_column: str) -> list[Any]:
    return as_list(_answers(_read(items, text_column, None)[0], model, method))


def _apply_to_series(texts: Any, model: LDA | NaiveBayes, method: str) -> Any:
    import pandas

    values = _answers(as_list(texts), model, method)
    if method == "predict":
        # Dask cannot write a column of objects to Parquet.
        dtype = "string" if all(isinstance(label, str) for label in model.classes_) else model.classes_.dtype
        return pandas.Series(values, texts.index, dtype=dtype, name="predicted_label")
    # Parquet takes only strings as the names of columns.
    names = model.get_feature_names_out() if method == "transform" else model.classes_
    return pandas.DataFrame(values, texts.index, [str(name) for name in names])


def _answers(texts: list[Any], model: LDA | NaiveBayes, method: str) -> Any:
    """An iterator is always read as texts, whatever its first item is."""
    return np.asarray(getattr(model, method)(iter(texts)))
