//! Each topic's top words.

use rayon::prelude::*;
use textem_math::{Real, Table, Top, kernels};

use crate::LdaModel;

/// A thread ranks so many topics at a time.
const TOPICS: usize = 256;

impl LdaModel {
    /// Each topic's likeliest words, likeliest first.
    pub fn top_words(&self, count: usize) -> Vec<Vec<&str>> {
        self.words_of(self.top_word_ids(count, 1.0))
    }

    /// Each topic's words by relevance λ ln P(w|k) + (1 − λ) ln(P(w|k) / P(w)), after Sievert and Shirley (2014).
    /// A `relevance` λ of 1 ranks by probability, and 0 by how particular a word is to the topic.
    pub fn top_word_ids(&self, count: usize, relevance: f64) -> Vec<Vec<u32>> {
        if relevance >= 1.0 {
            return ranked(&self.counts, count, 0.0, |_| 1.0);
        }
        // A word that was never seen would have a high lift in every small topic.
        let weight = |(word, overall): (usize, f64)| match kernels::largest(self.counts.row(word)) > 0.0 {
            true => overall.max(1e-30).powf(relevance - 1.0) as f32,
            false => 0.0,
        };
        let weights: Vec<f32> = self.word_probabilities().into_iter().enumerate().map(weight).collect();
        ranked(&self.counts, count, self.eta() as f32, |word| weights[word])
    }

    /// The words with these ids.
    pub fn words_of(&self, ids: Vec<Vec<u32>>) -> Vec<Vec<&str>> {
        ids.into_iter().map(|ids| ids.into_iter().map(|id| self.vocabulary().word(id)).collect()).collect()
    }
}

/// The top words for a trace of the fit. With a `count` of 0 there is no trace.
pub(crate) fn likeliest<T: Real>(counts: &Table<T>, count: usize) -> Vec<Vec<u32>> {
    if count == 0 { Vec::new() } else { ranked(counts, count, 0.0, |_| 1.0) }
}

/// For each topic, the words with the highest `(count + offset) · weight(word)`. A tie goes to the later word, as in
/// MALLET.
fn ranked<T: Real>(
    counts: &Table<T>,
    count: usize,
    offset: f32,
    weight: impl Fn(usize) -> f32 + Sync,
) -> Vec<Vec<u32>> {
    let groups = (0..counts.columns()).into_par_iter().step_by(TOPICS).flat_map_iter(|first| {
        let width = TOPICS.min(counts.columns() - first);
        let (mut tops, mut bars) = (vec![Top::new(count); width], vec![0.0; width]);
        for word in 0..counts.rows() {
            let (values, weight) = (&counts.row(word)[first..][..width], weight(word));
            let score = |value: T| (value.into() as f32 + offset) * weight;
            // Few words come near any topic's top, and this finds that out without a branch.
            if values.iter().zip(&bars).fold(false, |any, (&value, &bar)| any | (score(value) >= bar)) {
                for ((top, bar), &value) in tops.iter_mut().zip(&mut bars).zip(values) {
                    // The word's id goes in bits that an `f32` leaves empty.
                    top.offer(f64::from_bits(f64::from(score(value)).to_bits() | word as u64), || word as u32);
                    *bar = top.bar().unwrap_or_default() as f32;
                }
            }
        }
        tops.into_iter().map(|top| top.into_sorted().into_iter().map(|(_, word)| word).collect())
    });
    groups.collect()
}
