//! The model that the default method ends with, and how it reads a document.

use std::borrow::Cow;

use textem_corpus::Row;
use textem_math::{Table, add_scaled, center, kernels, log_sum_exp, numbers};

use super::blend::Blend;
use super::features::{Placed, Weighting, place};
use super::tuning::{UNTAUGHT_BIAS, WORD_SCORERS};
use super::weights::Weights;

/// The factor on all of a document's centered scores. Words that say the same thing are not independent evidence, so
/// certainty grows only with the root of the best score. This changes no ranking of classes.
pub(super) fn damping(best: f64) -> f64 {
    (1.0 + best.max(0.0)).sqrt().recip()
}

/// A weight for each word and class, and a bias for each class. With one label a document, each sums to 0 over the classes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Linear {
    pub weighting: Weighting,
    pub weights: Weights,
    pub bias: Vec<f32>,
    pub shares: Vec<f64>,
    /// If classes were merged, the class of each column. Their probabilities add up.
    pub owners: Option<Vec<u32>>,
    pub vectors: Option<OnVectors>,
}

/// A weight for each dimension of a placed vector and each class.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct OnVectors {
    pub mean: Vec<f32>,
    pub weights: Table<f32>,
}

/// Adds to padded `sums` the scores of a document's vector, placed around a `mean`.
pub(super) fn add_vector(row: Row<'_>, mean: &[f32], weights: &Table<f32>, sums: &mut [f32]) {
    let mut placed = row.vector().to_vec();
    place(&mut placed, mean);
    kernels::add_rows(weights, &numbers(placed.len()), &placed, sums);
}

/// The scorers, each with a row for each word and then its bias.
pub(super) struct Scorers<'a> {
    pub tables: [&'a Table<f32>; WORD_SCORERS],
    /// The others, with a row for each dimension in place of the words.
    pub vectors: Option<(&'a Placed, &'a [Table<f32>])>,
    pub weighting: &'a Weighting,
    pub taught: &'a [bool],
}

impl Scorers<'_> {
    pub fn blended(&self, blend: &Blend, shares: Vec<f64>) -> Linear {
        let (of_words, of_vectors) = blend.weights.split_at(WORD_SCORERS);
        let mut bias = Vec::from_iter(blend.bias.iter().map(|&bias| bias as f32));
        let weights = weighted_sum(&self.tables, of_words, &mut bias, true).into();
        let vectors = self.vectors.map(|(vectors, tables)| OnVectors {
            mean: vectors.mean.clone(),
            weights: weighted_sum(&Vec::from_iter(tables), of_vectors, &mut bias, true),
        });
        Linear {
            weighting: self.weighting.clone(),
            weights,
            bias: centered_bias(&bias, self.taught),
            shares,
            owners: None,
            vectors,
        }
    }
}

/// The biases of the `taught` classes sum to 0, and the others are never given.
pub(super) fn centered_bias(bias: &[f32], taught: &[bool]) -> Vec<f32> {
    let of_taught = || bias.iter().zip(taught).filter(|(_, taught)| **taught).map(|(bias, _)| bias);
    let mean = of_taught().sum::<f32>() / of_taught().count() as f32;
    bias.iter().zip(taught).map(|(bias, &taught)| if taught { bias - mean } else { UNTAUGHT_BIAS }).collect()
}

/// The sum of `tables` times their `factors`, but for their last rows, which are added to the `bias`.
pub(super) fn weighted_sum(tables: &[&Table<f32>], factors: &[f64], bias: &mut [f32], centers: bool) -> Table<f32> {
    let (rows, classes) = (tables[0].rows() - 1, bias.len());
    let add = |row: usize, sums: &mut [f32]| {
        tables.iter().zip(factors).for_each(|(table, &factor)| add_scaled(sums, table.row(row), factor as f32));
    };
    add(rows, bias);
    Table::from_fn(rows, classes, |row, sums| {
        add(row, sums);
        if centers {
            center(sums);
        }
    })
}

impl Linear {
    /// Each column's score, and the damping that is in it. `several` labels need none.
    pub fn column_scores(&self, row: Row<'_>, several: bool) -> (Vec<f64>, f64) {
        let (mut values, mut sums) = (Vec::new(), self.weights.blank_row());
        self.weighting.weigh(row, &mut values);
        self.weights.add_rows(row.ids, &values, &mut sums);
        self.vectors.as_ref().inspect(|on| add_vector(row, &on.mean, &on.weights, &mut sums));
        let mut scores: Vec<f64> = sums.iter().zip(&self.bias).map(|(sum, bias)| f64::from(sum + bias)).collect();
        let damping = if several { 1.0 } else { damping(scores.iter().copied().fold(0.0, f64::max)) };
        scores.iter_mut().for_each(|score| *score *= damping);
        (scores, damping)
    }

    /// The vector's part of a column's score, before the damping.
    pub fn vector_part(&self, row: Row<'_>, column: usize) -> Option<f64> {
        let (on, mut sums) = (self.vectors.as_ref()?, self.weights.blank_row());
        add_vector(row, &on.mean, &on.weights, &mut sums);
        Some(sums[column].into())
    }

    /// Each class's score. With nothing to go by, they are those that give the shares.
    pub fn scores(&self, row: Row<'_>, several: bool) -> Vec<f64> {
        if row.is_blank() {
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
    pub fn class_weights(&self) -> Cow<'_, Weights> {
        let Some(owners) = &self.owners else { return Cow::Borrowed(&self.weights) };
        let weights = self.weights.dense();
        Cow::Owned(Weights::Dense(Table::from_fn(weights.rows(), self.shares.len(), |word, row| {
            row.fill(f32::MIN);
            let columns = owners.iter().zip(weights.row(word));
            columns.for_each(|(&owner, &weight)| row[owner as usize] = row[owner as usize].max(weight));
        })))
    }
}
