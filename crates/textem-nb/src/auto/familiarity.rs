//! How well a document fits any class: by its best score, and by the components that belong to none.

use textem_corpus::Row;
use textem_math::{logistic, numbers};

use super::components::Gate;
use super::features::{Placed, Weighting};
use super::linear::add_vector;
use super::memory::Memory;
use super::pool::Pool;
use super::tuning::{FEWEST_UNLABELED, FIT_ODDS, FIT_SLOPE, INSIDE_ODDS, INSIDE_SLOPE, VECTOR_ODDS};
use super::weights::Weights;

/// How far the best of an SVM's scores lies above their mean.
fn lead(scores: &[f32]) -> f64 {
    (scores.iter().copied().fold(f32::MIN, f32::max) - scores.iter().sum::<f32>() / scores.len() as f32).into()
}

fn lead_by(svm: &Weights, ids: &[u32], values: &[f32]) -> f64 {
    let mut scores = svm.blank_row();
    svm.add_rows(&[svm.rows() as u32 - 1], &[1.0], &mut scores);
    svm.add_rows(ids, values, &mut scores);
    lead(&scores[..svm.columns()])
}

/// The mean and the standard deviation of that lead over the unlabeled rows that belong to a class, if there are enough.
/// The SVM is one on the `vectors`, if they are given.
pub(super) fn typical(svm: &Weights, (pool, gate): (&Pool<'_>, &Gate), vectors: Option<&Placed>) -> Option<[f64; 2]> {
    let (mut voices, mut sum, mut squares) = (0.0, 0.0, 0.0);
    let dimensions = numbers(vectors.map_or(0, Placed::dimensions));
    for row in pool.unlabeled().step_by(1 + pool.unlabeled().len() / 2000) {
        let (ids, values) = vectors.map_or(pool.rows.get(row), |vectors| (&dimensions, vectors.rows.values(row)));
        let (lead, voice) = (lead_by(svm, ids, values), f64::from(gate.voices[row]));
        (voices, sum, squares) = (voices + voice, sum + voice * lead, squares + voice * lead * lead);
    }
    let mean = sum / voices;
    // Where all texts are clear cases, a slightly less clear one is not strange.
    (voices >= FEWEST_UNLABELED as f64)
        .then(|| [mean, (squares / voices - mean * mean).max(0.0).sqrt().max(0.2 * mean).max(1e-6)])
}

impl Memory {
    /// The probability that a document whose words say nothing belongs to one of the classes, by its vector.
    pub fn fit_of_vector(&self, row: Row<'_>) -> f64 {
        let Some((memory, [mean, deviation])) = self.vectors.as_ref().and_then(|own| Some((own, own.typical?))) else {
            return 0.0;
        };
        let mut scores = memory.svm.row(memory.mean.len()).to_vec();
        add_vector(row, &memory.mean, &memory.svm, &mut scores);
        let odds = VECTOR_ODDS + FIT_SLOPE * (lead(&scores[..memory.svm.columns()]) - mean) / deviation;
        if row.is_blank() { 0.0 } else { logistic(odds) }
    }

    /// The probability that a document belongs to one of the classes, given that it is like the corpus's.
    pub fn fit_of(&self, row: Row<'_>, weighting: &Weighting) -> f64 {
        if self.mixture.as_ref().is_some_and(|mixture| mixture.catch_all.is_some()) {
            return 1.0;
        }
        let (mut values, mut odds) = (Vec::new(), FIT_ODDS);
        weighting.weigh(row, &mut values);
        if let Some([mean, deviation]) = self.tuning.typical {
            odds += FIT_SLOPE * (lead_by(&self.svm, row.ids, &values) - mean) / deviation;
        }
        if let Some(mixture) = &self.mixture {
            let [inside, outside] = mixture.sides()(row.ids, &values).map(|side| f64::from(side).max(1e-30));
            odds += INSIDE_SLOPE * ((inside / outside).ln() - INSIDE_ODDS).min(0.0);
        }
        logistic(odds)
    }
}
