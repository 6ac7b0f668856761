//! The model that the default method ends with, and how it reads a document.

use std::borrow::Cow;

use rayon::prelude::*;
use textem_corpus::Row;
use textem_math::{Table, add_scaled, center, kernels, log_sum_exp};

use super::blend::Blend;
use super::features::Weighting;
use super::tuning::{SCORERS, UNTAUGHT_BIAS};

/// The factor on all of a document's centered scores. Words that say the same thing are not independent evidence, so
/// certainty grows only with the root of the best score. This changes no ranking of classes.
pub(super) fn damping(best: f64) -> f64 {
    (1.0 + best.max(0.0)).sqrt().recip()
}

/// A weight for each word and class, and a bias for each class. With one label a document, each sums to 0 over the classes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Linear {
    pub weighting: Weighting,
    pub weights: Table<f32>,
    pub bias: Vec<f32>,
    pub shares: Vec<f64>,
    /// If classes were merged, the class of each column. Their probabilities add up.
    pub owners: Option<Vec<u32>>,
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
            self.tables
                .iter()
                .zip(blend.weights)
                .for_each(|(table, weight)| add_scaled(row, table.row(word), weight as f32));
        };
        let (mut weights, mut bias) =
            (Table::zeros(words, classes), Vec::from_iter(blend.bias.iter().map(|&bias| bias as f32)));
        weights.par_rows_mut().enumerate().for_each(|(word, row)| {
            add(word, row);
            center(&mut row[..classes]);
        });
        add(words, &mut bias);
        let taught = || bias.iter().zip(self.taught).filter(|(_, taught)| **taught).map(|(bias, _)| bias);
        let mean = taught().sum::<f32>() / taught().count() as f32;
        let bias = bias.iter().zip(self.taught).map(|(bias, &taught)| if taught { bias - mean } else { UNTAUGHT_BIAS });
        Linear { weighting: self.weighting.clone(), weights, bias: bias.collect(), shares, owners: None }
    }
}

impl Linear {
    /// Each column's score, and the damping that is in it. `several` labels need none.
    pub fn column_scores(&self, row: Row<'_>, several: bool) -> (Vec<f64>, f64) {
        let (mut values, mut sums) = (Vec::new(), self.weights.blank_row());
        self.weighting.weigh(row, &mut values);
        kernels::add_rows(&self.weights, row.ids, &values, &mut sums);
        let mut scores: Vec<f64> = sums.iter().zip(&self.bias).map(|(sum, bias)| f64::from(sum + bias)).collect();
        let damping = if several { 1.0 } else { damping(scores.iter().copied().fold(0.0, f64::max)) };
        scores.iter_mut().for_each(|score| *score *= damping);
        (scores, damping)
    }

    /// Each class's score. With no word to go by, they are those that give the shares.
    pub fn scores(&self, row: Row<'_>, several: bool) -> Vec<f64> {
        if row.is_empty() {
            return self.shares.iter().map(|share| (share / if several { 1.0 - share } else { 1.0 }).ln()).collect();
        }
        let (columns, _) = self.column_scores(row, several);
        let Some(owners) = &self.owners else { return columns };
        let mut scores = vec![f64::NEG_INFINITY; self.shares.len()];
        for (&owner, score) in owners.iter().zip(columns) {
            scores[owner as usize] = log_sum_exp(&[scores[owner as usize], score], None);
        }
        scores
    }

    pub fn columns_of(&self, class: usize) -> Vec<usize> {
        self.owners.as_ref().map_or(vec![class], |owners| {
            (0..owners.len()).filter(|&column| owners[column] as usize == class).collect()
        })
    }

    /// One weight for each word and class. A merged class has the highest of its columns'.
    pub fn class_weights(&self) -> Cow<'_, Table<f32>> {
        let Some(owners) = &self.owners else { return Cow::Borrowed(&self.weights) };
        Cow::Owned(Table::from_fn(self.weights.rows(), self.shares.len(), |word, row| {
            row.fill(f32::MIN);
            owners
                .iter()
                .zip(self.weights.row(word))
                .for_each(|(&owner, &weight)| row[owner as usize] = row[owner as usize].max(weight));
        }))
    }
}
