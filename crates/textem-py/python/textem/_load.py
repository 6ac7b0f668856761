"""Opens a model file of either kind."""

from os import PathLike

from . import _textem
from ._lda import LDA
from ._nb import NaiveBayes


def load(path: str | PathLike[str]) -> LDA | NaiveBayes:
    """Loads a model that `save` or the `textem` command wrote. Loading runs no code from the file."""
    model = _textem.load(path)
    return LDA._around(model) if isinstance(model, _textem.Topics) else NaiveBayes._around(model)
