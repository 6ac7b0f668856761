//! The fitted components, and how they divide a document.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use textem_math::{Table, best};

use crate::auto::examples::Kind;
use crate::auto::pool::Pool;
use crate::auto::scorers::soft_em::SoftModel;
use crate::auto::tuning::{CLAIMING_LABELS, STRAY_LABELS};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mixture {
    pub model: SoftModel,
    /// For each component, whether it is the catch-all's, or if there is none, no class's.
    pub outside: Vec<bool>,
    pub catch_all: Option<usize>,
}

impl Mixture {
    /// The first components are those of so many classes.
    pub fn new(model: SoftModel, classes: usize, catch_all: Option<usize>) -> Self {
        let outside = (0..model.shares.len()).map(|part| part >= classes || Some(part) == catch_all).collect();
        Self { model, outside, catch_all }
    }

    /// Gives a weighted document's probability for each component.
    fn assigner(&self) -> impl FnMut(&[u32], &[f32], &mut [f32]) {
        let to_weights = self.model.e_step(None);
        move |ids, values, weights| {
            self.model.raw_scores(ids, values, weights);
            to_weights(weights, 1.0, 0.0);
        }
    }

    /// The probabilities that a weighted document lies inside and outside. Each is exact where it is small.
    pub fn sides(&self) -> impl FnMut(&[u32], &[f32]) -> [f32; 2] {
        let (mut assign, mut weights) = (self.assigner(), self.model.ratios.blank_row());
        move |ids, values| {
            assign(ids, values, &mut weights);
            let mut sides = [0.0; 2];
            weights.iter().zip(&self.outside).for_each(|(weight, &outside)| sides[usize::from(outside)] += weight);
            sides
        }
    }

    /// Turns a weighted document's voice into what the classes get of it, and what the catch-all gets of that.
    pub fn splitter(&self) -> impl FnMut(&[u32], &[f32], f32) -> (f32, f32) {
        let mut sides = self.sides();
        move |ids, values, voice| {
            let [inside, outside] = sides(ids, values).map(|side| voice * side.min(1.0));
            if self.catch_all.is_some() { (voice, outside) } else { (inside, 0.0) }
        }
    }

    /// The same for all rows.
    pub fn split_pool(&self, pool: &Pool<'_>) -> (Vec<f32>, Vec<f32>) {
        let rows = (0..pool.rows.len()).into_par_iter().map(|row| (pool.rows.get(row), pool.voices[row]));
        rows.map_init(|| self.splitter(), |split, ((ids, values), voice)| split(ids, values, voice)).unzip()
    }

    /// For an update, whose documents are this share of all. The components stay as they are, but new labels may claim
    /// them for the classes: any label one of no class, and those of a new class one of the catch-all.
    pub fn updated(&self, pool: &Pool<'_>, earlier_classes: usize, new_share: f64) -> Option<Self> {
        let (earlier, parts) = (&self.model.ratios, self.outside.len());
        let ratios = Table::from_fn(pool.words(), parts, |word, row| {
            if word < earlier.rows() {
                row.copy_from_slice(earlier.values(word));
            }
        });
        let grown = Self { model: SoftModel { ratios, ..self.model.clone() }, ..self.clone() };
        let (mut sizes, mut claims, mut weights) = (vec![0.0; parts], vec![0; parts], earlier.blank_row());
        let labeled = pool.examples.rows_where(|kind| kind.is_label() || kind == Kind::Fixed);
        let mut assign = grown.assigner();
        for row in labeled.iter().copied().chain(pool.unlabeled()) {
            let (ids, values) = pool.rows.get(row);
            assign(ids, values, &mut weights);
            sizes.iter_mut().zip(&weights).for_each(|(size, &weight)| *size += f64::from(weight));
            claims[best(weights.iter())] += match (pool.examples.all.get(row), self.catch_all) {
                (Some(example), Some(class)) if example.class == class => -1,
                (Some(example), _) => i64::from(self.catch_all.is_none() || example.class >= earlier_classes),
                (None, _) => 0,
            };
        }
        drop(assign);
        let (mut updated, all) = (grown, sizes.iter().sum::<f64>());
        for (part, share) in updated.model.shares.iter_mut().enumerate().filter(|_| all > 0.0) {
            let strays = 2.0 * STRAY_LABELS * *share * labeled.len() as f64;
            let needed = if self.catch_all.is_some() { CLAIMING_LABELS } else { 1 };
            updated.outside[part] &= claims[part] < needed || (claims[part] as f64) < strays;
            *share = (*share + new_share * (sizes[part] / all - *share)).max(1e-12);
        }
        updated.outside.contains(&true).then_some(updated)
    }
}
