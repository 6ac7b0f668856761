"""What the estimators' methods return."""

import html
from dataclasses import dataclass, field
from os import PathLike
from typing import Any, NamedTuple

from . import _textem
from ._warn import warn


class Explanation(NamedTuple):
    """Why a document got its score in a class. `bias`, the words, `other_words` and `vector` add up to `score`."""

    label: Any
    probability: float
    score: float
    bias: float
    words: list[tuple[str, float]]
    """Above 0 for the class, and below 0 against it."""
    other_words: float
    """The weight of the words that are not listed."""

    @property
    def vector(self) -> float:
        """The part of the score that it owes to its vector, from an encoder or from `embeddings`."""
        return round(self.score - self.bias - self.other_words - sum(weight for _, weight in self.words), 9) + 0.0


class Estimate(NamedTuple):
    """The accuracy on labels that were hidden from the fit, with the ends of a 95% interval."""

    accuracy: float
    low: float
    high: float


class Trial(NamedTuple):
    """The mean scores of the fits with one number of topics."""

    n_components: int
    perplexity: float
    document_npmi: float
    diversity: float
    stability: float | None
    best: bool


class Evaluation(NamedTuple):
    """A topic model's scores on some documents. The four measures of coherence are means over the topics."""

    perplexity: float
    diversity: float
    npmi: float
    umass: float
    uci: float
    c_v: float


@dataclass(frozen=True)
class Report:
    """One HTML page that works offline. A notebook shows it inline."""

    html: str = field(repr=False)

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the page. On any failure, a file already at `path` stays whole."""
        _textem.write(path, self.html)

    @classmethod
    def _of(cls, page: str, notes: list[str]) -> "Report":
        warn(*notes)
        return cls(page)

    def _repr_html_(self) -> str:
        # The sandbox keeps the page's script and styles apart from the notebook's.
        return (
            '<iframe title="textem report" sandbox="allow-scripts allow-downloads" '
            f'style="width: 100%; height: 720px; border: 0" srcdoc="{html.escape(self.html)}"></iframe>'
        )
