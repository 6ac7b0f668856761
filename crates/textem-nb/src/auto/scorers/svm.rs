//! A linear SVM with squared hinge loss for each class, by dual coordinate descent.

use std::borrow::Cow;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;
use textem_corpus::{Job, Progress};
use textem_math::{Table, add_scaled, center, kernels};

use crate::Result;
use crate::auto::examples::Kind;
use crate::auto::features::{Latent, Placed};
use crate::auto::pool::Pool;
use crate::auto::tuning::{CONSTANT, LATENT_FADES, LATENT_SIZE, PENALTY, SEVERAL_SLACK, SLACK, STEPS};

/// How far a dual moves, from its score's error and its own value, for an example of this squared `length` and `weight`.
#[inline]
pub(crate) fn dual_step(step: f32, length: f32, weight: f32) -> impl Fn(f32, f32) -> f32 {
    let penalty = PENALTY / weight.max(1e-9);
    move |error, dual| -step / (length + penalty) * (error + penalty * dual)
}

/// What an SVM sees of a document.
#[derive(Clone, Copy)]
pub(crate) enum Inputs<'a> {
    /// Its words, and any latent coordinates.
    Words(Option<&'a Latent>),
    Vector(&'a Placed),
}

/// Weights with one row for each word that it sees, then one for each dense value, and one for the constant.
pub(crate) struct Svm<'a> {
    pool: &'a Pool<'a>,
    inputs: Inputs<'a>,
    words: usize,
    /// The latent coordinates or the vectors, and the factor on them.
    dense: Option<&'a Table<f32>>,
    size: f32,
    dense_ids: Vec<u32>,
    pub weights: Table<f32>,
}

impl<'a> Svm<'a> {
    pub fn zeros(pool: &'a Pool<'a>, inputs: Inputs<'a>) -> Self {
        let (words, dense, size) = match inputs {
            Inputs::Words(latent) => {
                let size = LATENT_SIZE / (1.0 + pool.examples.len() as f32 / LATENT_FADES).sqrt();
                (pool.words(), latent.map(|latent| &latent.coordinates), size)
            }
            Inputs::Vector(vectors) => (0, Some(&vectors.rows), 1.0),
        };
        let rows = words + dense.map_or(0, Table::columns) + 1;
        let (dense_ids, weights) = ((words as u32..rows as u32).collect(), Table::zeros(rows, pool.classes));
        Self { pool, inputs, words, dense, size, dense_ids, weights }
    }

    /// That of the earlier fits.
    fn earlier(pool: &'a Pool<'a>, inputs: Inputs<'a>) -> Self {
        let mut svm = Self::zeros(pool, inputs);
        let earlier = match (inputs, &pool.memory.vectors) {
            (Inputs::Words(_), _) => pool.memory.svm.dense(),
            (Inputs::Vector(_), Some(earlier)) => Cow::Borrowed(&earlier.svm),
            (Inputs::Vector(_), None) => return svm,
        };
        let (rows, constant) = (earlier.rows() - 1, svm.weights.rows() - 1);
        (0..rows).for_each(|row| add_scaled(svm.weights.row_mut(row), earlier.row(row), 1.0));
        add_scaled(svm.weights.row_mut(constant), earlier.row(rows), CONSTANT.recip());
        svm
    }

    /// Asks of each `visible` example a score of at least 1 in its class, and at most 0 in the others; of an anchor,
    /// scores no worse than it had. Minimizes the weighted squares of what is missing, plus PENALTY ‖W − earlier‖².
    /// A score beyond what is asked still pulls back, with a dual of at most the slack.
    pub fn fit(pool: &'a Pool<'a>, inputs: Inputs<'a>, visible: &[usize], seed: u64, job: &Job) -> Result<Self> {
        let mut svm = Self::earlier(pool, inputs);
        let is_seen = |&&row: &&usize| {
            svm.words > 0 || svm.dense.is_some_and(|dense| dense.row(row).iter().any(|&value| value != 0.0))
        };
        let visible: Vec<usize> = visible.iter().filter(is_seen).copied().collect();
        let mut duals = Table::<f32>::zeros(visible.len(), pool.classes);
        let (mut order, mut random) = ((0..visible.len()).collect::<Vec<_>>(), Pcg64Mcg::seed_from_u64(seed));
        let (mut change, mut dense, mut raised) = (duals.blank_row(), Vec::new(), Vec::new());
        // Anchors come last.
        let first_anchor = visible.partition_point(|&row| pool.examples.all[row].kind != Kind::Anchor);
        let anchored = Table::from_fn(visible.len() - first_anchor, pool.classes, |place, scores| {
            scores.copy_from_slice(&svm.margins(visible[first_anchor + place])[..pool.classes]);
        });
        // Several labels have few examples for each and many against, and gain from the squared error on both sides.
        let slack = if pool.examples.are_several() { SEVERAL_SLACK } else { SLACK / pool.classes as f32 };
        for step in STEPS {
            order.shuffle(&mut random);
            for places in order.chunks(4096) {
                job.report(Progress::Working)?;
                for &place in places {
                    let (example, (ids, values)) = (pool.examples.all[visible[place]], svm.words_of(visible[place]));
                    svm.predict(visible[place], &mut dense, &mut change);
                    let own = pool.examples.classes_of(visible[place]);
                    match place.checked_sub(first_anchor) {
                        Some(anchor) => add_scaled(&mut change, anchored.row(anchor), -1.0),
                        None => own.iter().for_each(|&class| change[class] -= 1.0),
                    }
                    let (duals, length) = (
                        duals.row_mut(place),
                        f32::from(svm.words > 0) + dense.iter().map(|value| value * value).sum::<f32>(),
                    );
                    let moved = dual_step(step, length, example.weight);
                    raised.clear();
                    raised
                        .extend(own.iter().map(|&class| moved(change[class], duals[class]).max(-slack - duals[class])));
                    change
                        .iter_mut()
                        .zip(&*duals)
                        .for_each(|(change, &dual)| *change = moved(*change, dual).min(slack - dual));
                    own.iter().zip(&raised).for_each(|(&class, &raised)| change[class] = raised);
                    add_scaled(duals, &change, 1.0);
                    if change.iter().any(|&change| change != 0.0) {
                        kernels::spread_rows(&mut svm.weights, ids, values, &change);
                        kernels::spread_rows(&mut svm.weights, &svm.dense_ids, &dense, &change);
                    }
                }
            }
        }
        Ok(svm)
    }

    fn words_of(&self, row: usize) -> (&'a [u32], &'a [f32]) {
        if self.words > 0 { self.pool.rows.get(row) } else { (&[], &[]) }
    }

    fn predict(&self, row: usize, dense: &mut Vec<f32>, sums: &mut [f32]) {
        let ((ids, values), coordinates) = (self.words_of(row), self.dense.map(|dense| dense.values(row)));
        dense.clear();
        dense.extend(coordinates.unwrap_or_default().iter().map(|value| self.size * value));
        dense.push(CONSTANT);
        sums.fill(0.0);
        kernels::add_rows(&self.weights, ids, values, sums);
        kernels::add_rows(&self.weights, &self.dense_ids, dense, sums);
    }

    /// A row's scores as they are, padded.
    pub fn margins(&self, row: usize) -> Vec<f32> {
        let mut scores = self.weights.blank_row();
        self.predict(row, &mut Vec::with_capacity(self.dense_ids.len()), &mut scores);
        scores
    }

    /// Writes the centered scores of one of the pool's rows to a padded row.
    pub fn scores(&self, row: usize, scores: &mut [f32]) {
        self.predict(row, &mut Vec::with_capacity(self.dense_ids.len()), scores);
        center(&mut scores[..self.pool.classes]);
    }

    /// The centered scores of all the pool's rows.
    pub fn score_pool(&self) -> Table<f32> {
        let mut scores = Table::zeros(self.pool.rows.len(), self.pool.classes);
        scores.par_rows_mut().enumerate().for_each(|(row, scores)| self.scores(row, scores));
        scores
    }

    /// The same function of the words alone, or of the vector. The last row is the bias.
    pub fn folded(&self) -> Table<f32> {
        let (words, classes) = (self.words, self.pool.classes);
        let mut bias = self.weights.blank_row();
        add_scaled(&mut bias, self.weights.row(self.weights.rows() - 1), CONSTANT);
        let of_dense = |rows| {
            Table::from_fn(rows, classes, |dimension, row| {
                add_scaled(row, self.weights.row(words + dimension), self.size)
            })
        };
        let mut table = match self.inputs {
            Inputs::Words(_) => {
                Table::from_fn(words + 1, classes, |word, row| row.copy_from_slice(self.weights.values(word)))
            }
            Inputs::Vector(_) => of_dense(self.dense_ids.len()),
        };
        if let Inputs::Words(Some(latent)) = self.inputs {
            latent.fold_into(&of_dense(latent.dimensions()), &mut table, &mut bias);
        }
        table.row_mut(table.rows() - 1).copy_from_slice(&bias);
        table
    }
}
