"""Naive Bayes from few labels, and LDA topics, as scikit-learn estimators that take raw text."""

from importlib import import_module

from ._textem import VERSION as __version__

__all__ = [
    "LDA",
    "Clusters",
    "Documents",
    "Estimate",
    "Evaluation",
    "Explanation",
    "LabeledKFold",
    "NaiveBayes",
    "Report",
    "Share",
    "Trial",
    "Vectorizer",
    "__version__",
    "load",
    "read",
]

# Each name is imported on first use, since scikit-learn takes a second to load and the command does not need it.
_HOMES = {
    "Documents": "._read",
    "LDA": "._lda",
    "Clusters": "._clusters",
    "LabeledKFold": "._folds",
    "NaiveBayes": "._nb",
    "Share": "._shares",
    "Vectorizer": "._vectorizer",
    "load": "._load",
    "read": "._read",
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._clusters import Clusters
    from ._folds import LabeledKFold
    from ._lda import LDA
    from ._load import load
    from ._nb import NaiveBayes
    from ._read import Documents, read
    from ._results import Estimate, Evaluation, Explanation, Report, Trial
    from ._shares import Share
    from ._vectorizer import Vectorizer
else:

    def __getattr__(name):
        if name == "dask":
            return import_module(".dask", __name__)
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(_HOMES.get(name, "._results"), __name__), name)
        return globals()[name]

    def __dir__():
        return __all__
