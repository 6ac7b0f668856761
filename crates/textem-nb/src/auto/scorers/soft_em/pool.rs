//! Soft EM on the pool, in memory. A document's weights are a row of a table, whose columns are classes or components.

use rayon::prelude::*;
use textem_corpus::{Job, Progress};
use textem_math::{Table, add_scaled, kernels, numbers, scale};

use super::{SoftModel, boost, fixed_sizes, scale_for};
use crate::Result;
use crate::auto::components::Gate;
use crate::auto::features::Placed;
use crate::auto::pool::Pool;
use crate::auto::tuning::FEWEST_UNLABELED;
use crate::training::KnownShares;

/// The spread rises evenly from the first to the last, over so many iterations.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    pub spreads: [f32; 2],
    pub iterations: usize,
}

/// Hidden examples and `probes` take no part, so that they are scored as new documents are.
pub(crate) struct PoolEm<'a> {
    pub pool: &'a Pool<'a>,
    pub gate: &'a Gate,
    /// The examples that it learns from. The first columns are their classes.
    pub visible: &'a [usize],
    pub probes: &'a [usize],
    /// For each column, whether it may get any documents.
    pub taught: &'a [bool],
    pub known_shares: &'a KnownShares,
    pub schedule: Schedule,
    pub vectors: Option<(&'a Placed, Say<'a>)>,
}

/// How vectors take part in the E-steps.
#[derive(Clone, Copy)]
pub(crate) enum Say<'a> {
    /// Their own centers count so much in each, where the words have 1.
    Throughout(f32),
    /// These fixed scores are added in the last, from which the centers then come.
    AtTheEnd(&'a Table<f32>),
}

/// Where a run ends.
pub(crate) struct Settled {
    pub model: SoftModel,
    /// The raw scores of all rows by their words.
    pub scores: Table<f32>,
    pub centers: Option<Centers>,
}

/// The M-step for the vectors.
pub(crate) struct Centers {
    /// For each column, the weighted sum of its vectors.
    pub sums: Table<f32>,
    /// A row for each dimension, and one for the bias. They are scaled to the spread.
    pub weights: Table<f32>,
    /// Of all rows.
    pub scores: Table<f32>,
}

impl PoolEm<'_> {
    /// Scales a classifier's scores to the first spread. They are centered on the corpus first, so that a class with
    /// more labels, or longer ones, has no head start.
    pub fn level(&self, mut scores: Table<f32>) -> Table<f32> {
        let (mut sums, inside) = (scores.blank_row(), self.gate.inside());
        kernels::add_rows(&scores, &numbers(inside.len()), &inside, &mut sums);
        let documents: f32 = inside.iter().sum();
        if documents >= FEWEST_UNLABELED as f32 {
            scores.par_rows_mut().for_each(|row| add_scaled(row, &sums, -documents.recip()));
        }
        let factor = self.scale_for(self.schedule.spreads[0], &scores);
        scale(scores.padded_mut(), factor);
        scores
    }

    fn scale_for(&self, spread: f32, scores: &Table<f32>) -> f32 {
        scale_for(spread, (self.pool, self.gate), scores, self.visible)
    }

    fn centers(&self, vectors: &Placed, shares: &Table<f32>, spread: f32) -> Centers {
        let mut sums = Table::from_matrix(&shares.gram(&vectors.rows, |value| value));
        self.pool.memory.vectors.as_ref().inspect(|earlier| add_scaled(sums.padded_mut(), earlier.sums.padded(), 1.0));
        let mut weights = vectors.toward(&sums);
        let mut scores = vectors.scores(&weights);
        let factor = self.scale_for(spread, &scores);
        [&mut weights, &mut scores].into_iter().for_each(|table| scale(table.padded_mut(), factor));
        Centers { sums, weights, scores }
    }

    /// Runs EM from the softmax of first `scores`.
    pub fn run(&self, mut scores: Table<f32>, job: &Job) -> Result<Settled> {
        let Self { pool, gate, visible, taught, schedule: Schedule { spreads: [first, last], iterations }, .. } = *self;
        let (columns, unlabeled, earlier) = (taught.len(), pool.unlabeled(), &pool.memory.counts);
        let (mut weights, mut present) = (Table::zeros(pool.rows.len(), columns), gate.voices.clone());
        let (boost, mut fixed_sizes) =
            (boost(pool, visible, present.iter().sum::<f32>().into()), fixed_sizes(pool, visible));
        fixed_sizes.resize(columns, 0.0);
        self.probes.iter().for_each(|&row| present[row] = 0.0);
        for &row in visible {
            let example = pool.examples.all[row];
            (weights.row_mut(row)[example.class], present[row]) = (boost * example.weight, example.weight);
        }
        let total_of = |word| {
            let own = pool.by_word.pairs(word).map(|(row, value)| present[row as usize] * value);
            own.chain(earlier.pairs(word).map(|pair| pair.1)).sum()
        };
        let totals: Vec<f32> = (0..pool.words()).into_par_iter().map(total_of).collect();
        let mut earlier_masses = weights.blank_row();
        earlier.ids.iter().zip(&earlier.values).for_each(|(&class, weight)| earlier_masses[class as usize] += weight);

        let (all, ones) = (numbers(pool.rows.len()), vec![1.0_f32; unlabeled.len()]);
        let assign = |model: &SoftModel, scores: &Table<f32>, weights: &mut Table<f32>| {
            let to_weights = model.e_step(gate.catch_all);
            let rows = weights.par_rows_mut().enumerate().skip(unlabeled.start);
            rows.filter(|&(row, _)| present[row] > 0.0).for_each(|(row, weights)| {
                weights.copy_from_slice(scores.row(row));
                to_weights(weights, present[row], gate.rest[row]);
            });
        };
        let mut model = SoftModel { ratios: Table::zeros(pool.words(), columns), scale: 1.0, shares: Vec::new() };
        model.set_shares(std::iter::repeat_n(1.0, columns), taught, self.known_shares);
        assign(&model, &scores, &mut weights);

        let mut centers = None;
        for iteration in if unlabeled.is_empty() { iterations } else { 1 }..=iterations {
            job.report(Progress::Working)?;
            let mut masses = earlier_masses.clone();
            kernels::add_rows(&weights, &all, &pool.lengths, &mut masses);
            model.m_step(&masses, &totals, |word, row| {
                let (documents, values) = pool.by_word.get(word);
                row.fill(0.0);
                earlier.pairs(word).for_each(|(class, weight)| row[class as usize] = weight);
                kernels::add_rows(&weights, documents, values, row);
            });
            model.score_pool(pool, &mut scores);
            let progress = (iteration - 1) as f32 / (iterations - 1).max(1) as f32;
            let spread = first + (last - first) * progress;
            model.set_spread(spread, (pool, gate), &scores, visible);
            let with = |more: &Table<f32>, say: f32| {
                let mut joint = scores.clone();
                add_scaled(joint.padded_mut(), more.padded(), say / model.scale);
                let factor = self.scale_for(spread / model.scale, &joint);
                scale(joint.padded_mut(), factor);
                joint
            };
            let mut joint = None;
            match self.vectors {
                Some((vectors, Say::Throughout(say))) => {
                    joint = Some(with(&centers.insert(self.centers(vectors, &weights, spread)).scores, say));
                }
                Some((vectors, Say::AtTheEnd(fixed))) if iteration == iterations => {
                    assign(&model, &with(fixed, spread / first), &mut weights);
                    centers = Some(self.centers(vectors, &weights, spread));
                }
                _ => {}
            }
            let scores = joint.as_ref().unwrap_or(&scores);
            // The shares follow the weights, as in plain EM, and so come from the text rather than from the labels.
            for _ in 0..2 {
                assign(&model, scores, &mut weights);
                let mut sizes = weights.blank_row();
                kernels::add_rows(&weights, &all[unlabeled.clone()], &ones, &mut sizes);
                let sizes = fixed_sizes.iter().zip(&sizes).map(|(fixed, &size)| fixed + f64::from(size));
                model.set_shares(sizes, taught, self.known_shares);
            }
            if iteration < iterations {
                assign(&model, scores, &mut weights);
            }
        }
        Ok(Settled { model, scores, centers })
    }
}
