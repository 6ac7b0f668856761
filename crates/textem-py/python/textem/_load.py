"""Opens a model file of either kind."""

from os import PathLike

from . import _textem
from ._lda import LDA
from ._nb import NaiveBayes


def load(path: str | PathLike[str], *, encoder: str | PathLike[str] | None = None) -> LDA | NaiveBayes:
    """Loads a model that `save` or the `textem` command wrote. Loading runs no code from the file.

    A classifier looks for its `encoder` where it was. Name its folder if it has moved, or its name to download it.
    """
    model = _textem.load(path)
    if isinstance(model, _textem.Topics):
        return LDA._around(model)
    classifier = NaiveBayes._around(model)
    if encoder is None:
        classifier._named_by_file = classifier.encoder
    else:
        classifier._model = model.with_encoder(classifier.set_params(encoder=encoder))
    return classifier
