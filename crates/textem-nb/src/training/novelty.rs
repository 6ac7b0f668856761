//! How often a document like the corpus's has words that the model lacks.

use serde::{Deserialize, Serialize};
use textem_corpus::{Corpus, Row};

/// Text from elsewhere has so many times the odds of an unknown word, and at least this share of them.
const STRANGE_ODDS: f64 = 4.0;
const STRANGE_SHARE: f64 = 0.4;
/// No corpus is taken to have a share outside these.
const OWN_SHARE: [f64; 2] = [0.01, 0.9];
/// The log odds that a text is like the corpus's, before its words are looked at.
const PRIOR: f64 = 2.0;
/// Words come in bursts, so each counts as this much of an independent one.
const INDEPENDENCE: f64 = 0.5;

/// The words of all documents so far, and those of them that would be unknown had their document been left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Novelty {
    words: f64,
    unknown: f64,
}

impl Novelty {
    /// Takes in a corpus, whose words from `first_new` on were not known before.
    pub fn with(self, corpus: &Corpus, first_new: usize) -> Self {
        let frequencies = corpus.document_frequencies().iter().map(|&documents| f64::from(documents));
        let least = frequencies.clone().skip(first_new).filter(|&documents| documents > 0.0).fold(2.0, f64::min);
        let rarest: f64 = frequencies.clone().skip(first_new).filter(|&documents| documents <= least).sum();
        let dropped: f64 = corpus.summary().dropped.iter().map(|dropped| dropped.tokens).sum();
        Self { words: self.words + frequencies.sum::<f64>() + dropped, unknown: self.unknown + rarest + dropped }
    }

    /// The probability that a document is like the corpus's, by its known and unknown words alone.
    pub fn familiarity(self, row: Row<'_>) -> f64 {
        if row.is_empty() {
            return 0.0;
        }
        let own = (self.unknown / self.words.max(1.0)).clamp(OWN_SHARE[0], OWN_SHARE[1]);
        let strange = (own * STRANGE_ODDS / (1.0 - own + own * STRANGE_ODDS)).max(STRANGE_SHARE);
        let evidence = f64::from(row.unknown()) * (own / strange).ln()
            + row.ids.len() as f64 * ((1.0 - own) / (1.0 - strange)).ln();
        textem_math::logistic(PRIOR + INDEPENDENCE * evidence)
    }
}
