//! The model that the default method ends with, and how it reads a document.

use serde::{Deserialize, Serialize};
use textem_corpus::Row;
use textem_math::{Table, kernels, normalize};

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

/// The factor on all of a document's centered scores. Words that say the same thing are not independent evidence, so
/// certainty grows only with the root of the best score. This changes no ranking of classes.
pub(super) fn damping(best: f64) -> f64 {
    (1.0 + best.max(0.0)).sqrt().recip()
}

/// A weight for each word and class, and a bias for each class. Each sums to 0 over the classes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Linear {
    pub weighting: Weighting,
    pub weights: Table<f32>,
    pub bias: Vec<f32>,
    pub shares: Vec<f64>,
}

impl Linear {
    /// Each class's score, and the damping that is in it. With no word to go by, they are the logs of the shares.
    pub fn scores(&self, row: Row<'_>) -> (Vec<f64>, f64) {
        if row.is_empty() {
            return (self.shares.iter().map(|share| share.ln()).collect(), 1.0);
        }
        let (mut values, mut sums) = (Vec::new(), self.weights.blank_row());
        self.weighting.weigh(row, &mut values);
        kernels::add_rows(&self.weights, row.ids, &values, &mut sums);
        let mut scores: Vec<f64> = sums.iter().zip(&self.bias).map(|(sum, bias)| f64::from(sum + bias)).collect();
        let damping = damping(scores.iter().copied().fold(0.0, f64::max));
        scores.iter_mut().for_each(|score| *score *= damping);
        (scores, damping)
    }
}
