//! A first look at a corpus.

use std::hash::BuildHasher;

use crate::{Corpus, Result};

/// Lengths, duplicates and frequent words.
#[derive(Clone, Debug, PartialEq)]
pub struct Stats {
    /// The tokens in the shortest document.
    pub shortest: f64,
    /// The tokens in the median document.
    pub median: f64,
    /// The tokens in the longest document.
    pub longest: f64,
    /// Documents that have words, and exactly the counts of an earlier one.
    pub duplicates: usize,
    /// The most frequent words' ids, most frequent first.
    pub top_words: Vec<u32>,
}

impl Corpus {
    /// Measures the corpus, and lists its `top` words.
    pub fn stats(&self, top: usize) -> Result<Stats> {
        let hasher = foldhash::quality::FixedState::default();
        let (mut lengths, mut hashes) = (Vec::with_capacity(self.len()), Vec::with_capacity(self.len()));
        self.for_each_row(|_, row| {
            lengths.push(row.length());
            if !row.is_empty() {
                hashes.push(hasher.hash_one((row.ids, bytemuck::cast_slice::<_, u32>(row.counts))));
            }
        })?;
        lengths.sort_unstable_by(f64::total_cmp);
        hashes.sort_unstable();
        Ok(Stats {
            shortest: lengths[0],
            median: lengths[lengths.len() / 2].midpoint(lengths[(lengths.len() - 1) / 2]),
            longest: lengths[lengths.len() - 1],
            duplicates: hashes.windows(2).filter(|pair| pair[0] == pair[1]).count(),
            top_words: textem_math::top(self.word_totals.iter().copied(), top)
                .into_iter()
                .map(|id| id as u32)
                .collect(),
        })
    }
}
