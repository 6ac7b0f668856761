//! Ranks the words of a table of counts.

use rayon::prelude::*;
use textem_math::{Real, Table, Top};

/// A thread ranks so many topics at a time.
const TOPICS: usize = 256;

/// The top words for a trace of the fit. With a `count` of 0 there is no trace.
pub(crate) fn likeliest<T: Real>(counts: &Table<T>, count: usize) -> Vec<Vec<u32>> {
    if count == 0 { Vec::new() } else { ranked(counts, count, 0.0, |_| 1.0) }
}

/// For each topic, the words with the highest `(count + offset) · weight(word)`. A tie goes to the later word, as in
/// MALLET.
pub(crate) fn ranked<T: Real>(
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
