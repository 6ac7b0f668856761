//! A document's words, weighted.

use serde::{Deserialize, Serialize};
use textem_corpus::Row;
use textem_math::normalize;

/// Each word's √idf.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Weighting(pub Vec<f32>);

impl Weighting {
    pub fn new(documents: usize, frequencies: &[u32]) -> Self {
        let idf = |&frequency: &u32| ((1.0 + documents as f64) / (f64::from(frequency) + 0.5)).ln().max(0.0);
        Self(frequencies.iter().map(|frequency| idf(frequency).sqrt() as f32).collect())
    }

    /// Writes (1 + ln count) · √idf for each word, scaled to unit Euclidean length. Counts below 1 stay as they are.
    pub fn weigh(&self, row: Row<'_>, values: &mut Vec<f32>) {
        values.clear();
        values.extend(
            row.iter().map(|(id, count)| self.0[id as usize] * if count > 1.0 { 1.0 + count.ln() } else { count }),
        );
        normalize(values);
    }
}
