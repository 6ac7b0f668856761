//! Ridge regression from the words and the latent coordinates to the classes, by dual coordinate descent.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use textem_corpus::{Job, Progress};
use textem_math::{Table, add_scaled, center, kernels};

use crate::Result;
use crate::auto::features::Latent;
use crate::auto::pool::Pool;
use crate::auto::tuning::{CONSTANT, LATENT_SIZE, PENALTY, STEPS};

/// Weights with one row for each word, then one for each latent dimension, and one for the constant.
pub(crate) struct Ridge<'a> {
    pool: &'a Pool<'a>,
    latent: Option<&'a Latent>,
    dense_ids: Vec<u32>,
    pub weights: Table<f32>,
}

impl<'a> Ridge<'a> {
    pub fn zeros(pool: &'a Pool<'a>, latent: Option<&'a Latent>) -> Self {
        let rows = pool.words() + latent.map_or(0, Latent::dimensions) + 1;
        Self {
            pool,
            latent,
            dense_ids: (pool.words() as u32..rows as u32).collect(),
            weights: Table::zeros(rows, pool.classes),
        }
    }

    /// Minimizes Σ_d weight_d ‖x_d W − class_d‖² + PENALTY ‖W‖² over the `visible` examples.
    pub fn fit(
        pool: &'a Pool<'a>,
        latent: Option<&'a Latent>,
        visible: &[usize],
        seed: u64,
        job: &Job,
    ) -> Result<Self> {
        let mut ridge = Self::zeros(pool, latent);
        let mut duals = Table::<f32>::zeros(visible.len(), pool.classes);
        let (mut order, mut random) = ((0..visible.len()).collect::<Vec<_>>(), Pcg64Mcg::seed_from_u64(seed));
        let (mut change, mut dense) = (duals.blank_row(), Vec::new());
        for step in STEPS {
            order.shuffle(&mut random);
            for places in order.chunks(4096) {
                job.report(Progress::Working)?;
                for &place in places {
                    let (example, (ids, values)) =
                        (pool.memory.examples[visible[place]], pool.rows.get(visible[place]));
                    ridge.predict(visible[place], &mut dense, &mut change);
                    change[example.class] -= 1.0;
                    let penalty = PENALTY / example.weight.max(1e-9);
                    let rate = -step / (1.0 + dense.iter().map(|value| value * value).sum::<f32>() + penalty);
                    for (change, dual) in change.iter_mut().zip(duals.row_mut(place)) {
                        *change = rate * (*change + penalty * *dual);
                        *dual += *change;
                    }
                    kernels::spread_rows(&mut ridge.weights, ids, values, &change);
                    kernels::spread_rows(&mut ridge.weights, &ridge.dense_ids, &dense, &change);
                }
            }
        }
        Ok(ridge)
    }

    fn predict(&self, row: usize, dense: &mut Vec<f32>, sums: &mut [f32]) {
        let ((ids, values), coordinates) =
            (self.pool.rows.get(row), self.latent.map(|latent| latent.coordinates.values(row)));
        dense.clear();
        dense.extend(coordinates.unwrap_or_default().iter().map(|value| LATENT_SIZE * value));
        dense.push(CONSTANT);
        sums.fill(0.0);
        kernels::add_rows(&self.weights, ids, values, sums);
        kernels::add_rows(&self.weights, &self.dense_ids, dense, sums);
    }

    /// Writes the centered scores of one of the pool's rows to a padded row.
    pub fn scores(&self, row: usize, scores: &mut [f32]) {
        self.predict(row, &mut Vec::with_capacity(self.dense_ids.len()), scores);
        center(&mut scores[..self.pool.classes]);
    }

    /// Adds this function, times `factor`, to weights on the words alone and a padded bias.
    pub fn fold_into(&self, factor: f32, weights: &mut Table<f32>, bias: &mut [f32]) {
        add_scaled(weights.padded_mut(), self.weights.padded(), factor);
        add_scaled(bias, self.weights.row(self.weights.rows() - 1), factor * CONSTANT);
        if let Some(latent) = self.latent {
            let latent_weights = Table::from_fn(latent.dimensions(), self.pool.classes, |dimension, row| {
                add_scaled(row, self.weights.row(self.pool.words() + dimension), factor * LATENT_SIZE);
            });
            latent.fold_into(&latent_weights, weights, bias);
        }
    }
}
