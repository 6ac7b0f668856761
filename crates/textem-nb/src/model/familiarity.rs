//! What a model knows that it has not seen: text that fits no class, in a new document or in its own corpus.

use textem_corpus::Row;
use textem_math::top;

use super::{NaiveBayes, Parameters};
use crate::Result;

/// A document whose [familiarity](NaiveBayes::familiarity) is below this fits no class.
pub const UNFAMILIAR: f64 = 0.5;

/// A group of the corpus's documents that no label covers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Uncovered<'a> {
    /// Its share of the corpus.
    pub share: f64,
    /// The words that most set it apart.
    pub words: Vec<&'a str>,
}

impl NaiveBayes {
    /// From 0 for a document that is like none of the classes, to 1. The class probabilities take for granted that it
    /// belongs to one. A model from a version 1 file, or from given parameters, cannot tell.
    pub fn familiarity(&self, row: Row<'_>) -> Result<Option<f64>> {
        self.check(row)?;
        Ok(self.familiarity_known(row))
    }

    pub(crate) fn familiarity_known(&self, row: Row<'_>) -> Option<f64> {
        let of_words = self.training.novelty?.familiarity(row);
        Some(match &self.parameters {
            Parameters::Auto(linear, memory) => {
                let fit = if of_words > 0.0 { memory.fit_of(row, &linear.weighting) } else { 0.0 };
                of_words * fit + (1.0 - of_words) * memory.fit_of_vector(row)
            }
            _ => of_words,
        })
    }

    /// The class that stands for "everything else", if the fit found one.
    pub fn catch_all(&self) -> Option<usize> {
        let Parameters::Auto(_, memory) = &self.parameters else { return None };
        memory.mixture.as_ref()?.catch_all
    }

    /// The groups that no label covers, the largest first, each with up to so many `words`.
    pub fn uncovered(&self, words: usize) -> Vec<Uncovered<'_>> {
        let Parameters::Auto(linear, memory) = &self.parameters else { return Vec::new() };
        let Some(mixture) = memory.mixture.as_ref().filter(|mixture| mixture.catch_all.is_none()) else {
            return Vec::new();
        };
        let (ratios, shares) = (&mixture.model.ratios, &mixture.model.shares);
        let group = |part: usize| {
            // The ratio gives back the word's share in the group, which is what its weight there grows with.
            let telling =
                ratios.iter().zip(&memory.frequencies).zip(&linear.weighting.0).map(|((row, &documents), scale)| {
                    f64::from((row[part] - 0.6).max(0.0) * row[part].exp_m1() * scale) * f64::from(documents).sqrt()
                });
            let words = top(telling.map(|score| if score > 0.0 { score } else { f64::NAN }), words);
            Uncovered {
                share: shares[part],
                words: words.into_iter().map(|word| self.lexicon.vocabulary().word(word as u32)).collect(),
            }
        };
        top(shares.iter().copied(), shares.len()).into_iter().filter(|&part| mixture.outside[part]).map(group).collect()
    }

    /// Each class's share of the whole corpus. The [uncovered](Self::uncovered) groups have the rest.
    pub fn corpus_shares(&self) -> Vec<f64> {
        let covered = 1.0 - self.uncovered(0).iter().map(|group| group.share).sum::<f64>();
        self.prior().iter().map(|share| covered * share).collect()
    }
}
