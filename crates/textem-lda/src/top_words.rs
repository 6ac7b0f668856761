//! Each topic's top words.

use rayon::prelude::*;
use textem_math::kernels;

use crate::LdaModel;
use crate::ranking::ranked;

/// A topic that has a word under a tenth as often as the corpus has it adds next to nothing to its specificity.
const NEGLIGIBLE_LIFT: f32 = 0.1;
/// Words that are spread just like the topics still rank among themselves.
const LEAST_SPECIFICITY: f32 = 1e-3;

impl LdaModel {
    /// The relevance of [`Self::top_words`].
    pub const RELEVANCE: f64 = 0.7;

    /// Each topic's own words, those that tell most about it first. See [`Self::own_word_ids`].
    /// A version 1 model lists its likeliest words.
    pub fn top_words(&self, count: usize) -> Vec<Vec<&str>> {
        self.listed_words(count, None)
    }

    /// The words of [`Self::top_word_ids`] if there is a `relevance`, and else [`Self::top_words`].
    pub fn listed_words(&self, count: usize, relevance: Option<f64>) -> Vec<Vec<&str>> {
        self.words_of(match relevance {
            Some(relevance) => self.top_word_ids(count, relevance),
            None if self.is_version_1() => self.top_word_ids(count, 1.0),
            None => self.own_word_ids(count, Self::RELEVANCE),
        })
    }

    /// Each topic's words by relevance λ ln P(w|k) + (1 − λ) ln(P(w|k) / P(w)), after Sievert and Shirley (2014).
    /// A `relevance` λ of 1 ranks by probability, and 0 by how particular a word is to the topic.
    pub fn top_word_ids(&self, count: usize, relevance: f64) -> Vec<Vec<u32>> {
        if relevance >= 1.0 {
            return ranked(&self.counts, count, 0.0, |_| 1.0);
        }
        let weights = self.relevance_weights(relevance);
        ranked(&self.counts, count, self.eta() as f32, |word| weights[word])
    }

    /// The same, plus the log of each word's specificity, so that a word that is everywhere leads nowhere. Specificity
    /// is 1 for a word of one topic, and 0 for one that all use alike: Σ q ln(q / P(k)) / Σ q ln(1 / P(k)), for q = P(k|w).
    pub fn own_word_ids(&self, count: usize, relevance: f64) -> Vec<Vec<u32>> {
        let shares: Vec<(f32, f32)> =
            self.shares().into_iter().map(|share| (share as f32, -share.max(1e-30).ln() as f32)).collect();
        let mut weights = self.relevance_weights(relevance);
        weights.par_iter_mut().enumerate().with_min_len(1024).for_each(|(word, weight)| {
            let (total, mut entropy, mut surprise) = (kernels::sum(self.counts.row(word)), 0.0, 0.0);
            for (&uses, &(share, rarity)) in self.counts.values(word).iter().zip(&shares) {
                if uses > NEGLIGIBLE_LIFT * share * total {
                    entropy += uses * (total / uses).ln();
                    surprise += uses * rarity;
                }
            }
            *weight *= (1.0 - entropy / surprise).max(LEAST_SPECIFICITY);
        });
        ranked(&self.counts, count, self.eta() as f32, |word| weights[word])
    }

    /// P(w) to the power of λ − 1.
    fn relevance_weights(&self, relevance: f64) -> Vec<f32> {
        // A word that was never seen would have a high lift in every small topic.
        let weight = |(word, overall): (usize, f64)| match kernels::largest(self.counts.row(word)) > 0.0 {
            true => overall.max(1e-30).powf(relevance - 1.0) as f32,
            false => 0.0,
        };
        self.word_probabilities().into_iter().enumerate().map(weight).collect()
    }

    /// The words with these ids.
    pub fn words_of(&self, ids: Vec<Vec<u32>>) -> Vec<Vec<&str>> {
        ids.into_iter().map(|ids| ids.into_iter().map(|id| self.vocabulary().word(id)).collect()).collect()
    }
}
