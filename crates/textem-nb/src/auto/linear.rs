//! The model that the default method ends with, and how it reads a document.

use rayon::prelude::*;
use textem_corpus::Row;
use textem_math::{Table, add_scaled, center, kernels};

use super::blend::Blend;
use super::features::Weighting;
use super::tuning::{SCORERS, UNTAUGHT_BIAS};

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

/// The scorers, each with a row for each word and then its bias.
pub(super) struct Scorers<'a> {
    pub tables: [&'a Table<f32>; SCORERS],
    pub weighting: &'a Weighting,
    pub taught: &'a [bool],
}

impl Scorers<'_> {
    pub fn blended(&self, blend: &Blend, shares: Vec<f64>) -> Linear {
        let (words, classes) = (self.weighting.0.len(), self.taught.len());
        let add = |word: usize, row: &mut [f32]| {
            self.tables.iter().zip(blend.weights).for_each(|(table, weight)| add_scaled(row, table.row(word), weight as f32));
        };
        let (mut weights, mut bias) = (Table::zeros(words, classes), Vec::from_iter(blend.bias.iter().map(|&bias| bias as f32)));
        weights.par_rows_mut().enumerate().for_each(|(word, row)| {
            add(word, row);
            center(&mut row[..classes]);
        });
        add(words, &mut bias);
        let taught = || bias.iter().zip(self.taught).filter(|(_, taught)| **taught).map(|(bias, _)| bias);
        let mean = taught().sum::<f32>() / taught().count() as f32;
        let bias = bias.iter().zip(self.taught).map(|(bias, &taught)| if taught { bias - mean } else { UNTAUGHT_BIAS });
        Linear { weighting: self.weighting.clone(), weights, bias: bias.collect(), shares }
    }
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
