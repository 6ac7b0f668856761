//! EM with tempered class weights. Naive Bayes scores are far too sure of themselves, so they are scaled to a set
//! spread, which rises as the fit settles. The E-step and the M-step are here; [`pool`] and [`corpus`] feed them.

mod corpus;
mod pool;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use textem_math::{Real, Table, add_scaled, center, kernels};

#[cfg(feature = "cluster")]
pub(crate) use corpus::Refinement;
pub(crate) use corpus::fit_corpus;
pub(crate) use pool::{Centers, PoolEm, Say, Schedule, Settled};

use crate::auto::components::Gate;
use crate::auto::pool::Pool;
use crate::auto::tuning::{BACKGROUND, EVEN_SHARE, FEWEST_UNLABELED, LABELED_SHARE, NO_SHARE};
use crate::training::KnownShares;

/// A document's score in a class is `scale · Σ_w x_w ratios[w]`, centered over the classes, plus the log of the share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SoftModel {
    pub ratios: Table<f32>,
    pub scale: f32,
    pub shares: Vec<f64>,
}

impl SoftModel {
    pub fn log_shares(&self) -> Vec<f32> {
        self.shares.iter().map(|share| share.ln() as f32).collect()
    }

    /// Adds a share of its scores to a table that has a row for each word, and then the bias.
    pub fn add_to(&self, table: &mut Table<f32>, share: f32) {
        add_scaled(table.padded_mut(), self.ratios.padded(), share * self.scale);
        add_scaled(table.row_mut(self.ratios.rows()), &self.log_shares(), share);
    }

    /// The E-step: turns a document's padded raw scores into its weight in each column, all of which add up to its
    /// voice. A `catch_all` gets the part of that which is the rest, and no more. Returns the log of the evidence.
    pub fn e_step(&self, catch_all: Option<usize>) -> impl Fn(&mut [f32], f32, f32) -> f32 + Sync + use<> {
        let (scale, mut offsets) = (self.scale, self.log_shares());
        offsets.resize(self.ratios.stride(), f32::NEG_INFINITY);
        catch_all.inspect(|&class| offsets[class] = f32::NEG_INFINITY);
        move |scores, voice, rest| {
            let (largest, total) = kernels::softmax_row(scores, scale, &offsets);
            if voice - rest != 1.0 {
                textem_math::scale(scores, voice - rest);
            }
            catch_all.inspect(|&class| scores[class] = rest);
            largest + total.ln()
        }
    }

    /// The M-step for the words. `fill` gives a word's padded row of expected weights N_wc, which becomes
    /// ln(1 + (N_wc / m_c) / (BACKGROUND · T_w + 1)), where m_c is the class's share of the `masses` and T_w the word's
    /// total. Up to a constant, that is the log of the class's word distribution mixed with the corpus's, which smooths
    /// small and large classes alike.
    pub fn m_step(&mut self, masses: &[f32], totals: &[f32], fill: impl Fn(usize, &mut [f32]) + Sync) {
        let mass: f32 = masses.iter().sum();
        let inverses: Vec<f32> = masses.iter().map(|&own| if own > 1e-9 * mass { mass / own } else { 0.0 }).collect();
        self.ratios.par_rows_mut().zip(totals).enumerate().for_each(|(word, (row, &total))| {
            if total <= 0.0 {
                return row.fill(0.0);
            }
            fill(word, row);
            let factor = (BACKGROUND * total + 1.0).recip();
            row.iter_mut().zip(&inverses).for_each(|(cell, inverse)| *cell = 1.0 + *cell * inverse * factor);
            f32::ln_all(row);
        });
    }

    /// The M-step for the class shares, from expected numbers of documents.
    fn set_shares(&mut self, sizes: impl Iterator<Item = f64> + Clone, taught: &[bool], known: &KnownShares) {
        self.shares = shares_of(sizes, taught);
        known.impose(&mut self.shares);
    }

    /// Writes a weighted document's centered scores, before the scale and the shares, to a padded row.
    pub fn raw_scores(&self, ids: &[u32], values: &[f32], scores: &mut [f32]) {
        scores.fill(0.0);
        kernels::add_rows(&self.ratios, ids, values, scores);
        center(&mut scores[..self.shares.len()]);
    }

    /// Scales the pool's scores to a spread.
    pub fn set_spread(
        &mut self,
        spread: f32,
        (pool, gate): (&Pool<'_>, &Gate),
        scores: &Table<f32>,
        visible: &[usize],
    ) {
        self.scale = scale_for(spread, (pool, gate), scores, visible);
    }

    /// Writes the raw scores of all the pool's rows.
    pub fn score_pool(&self, pool: &Pool<'_>, scores: &mut Table<f32>) {
        pool.rows.product_into(&self.ratios, scores);
        scores.par_rows_mut().for_each(|row| center(&mut row[..self.shares.len()]));
    }
}

/// Shares in proportion to the `sizes`, but that no `taught` class dies out.
pub(crate) fn shares_of(sizes: impl Iterator<Item = f64> + Clone, taught: &[bool]) -> Vec<f64> {
    let even = EVEN_SHARE / taught.iter().filter(|&&taught| taught).count().max(1) as f64;
    let total = sizes.clone().sum::<f64>().max(f64::MIN_POSITIVE);
    let share =
        |(size, &taught): (f64, &bool)| if taught { (1.0 - EVEN_SHARE) * size / total + even } else { NO_SHARE };
    sizes.zip(taught).map(share).collect()
}

/// The scale that gives so many scores, with this sum of squares, a spread.
pub(crate) fn scale_by_squares(spread: f32, squares: f64, scores: f64) -> f32 {
    spread / (squares / scores.max(1.0)).sqrt().max(1e-3) as f32
}

/// The same for the scores of the pool's unlabeled rows, or else of its `visible` ones too.
fn scale_for(spread: f32, (pool, gate): (&Pool<'_>, &Gate), scores: &Table<f32>, visible: &[usize]) -> f32 {
    let examples = if pool.unlabeled().len() >= FEWEST_UNLABELED { &[] } else { visible };
    let rows = pool.unlabeled().map(|row| (row, gate.voices[row])).chain(examples.iter().map(|&row| (row, 1.0)));
    let (squares, voices) = rows.fold((0.0, 0.0), |(squares, voices), (row, voice)| {
        (squares + f64::from(voice * kernels::dot(scores.row(row), scores.row(row))), voices + f64::from(voice))
    });
    scale_by_squares(spread, squares, voices * scores.columns() as f64)
}

/// The factor on each of the `visible` examples, beside so many new unlabeled documents.
pub(crate) fn boost(pool: &Pool<'_>, visible: &[usize], unlabeled: f64) -> f32 {
    let (earlier, new) =
        (pool.earlier_labels as f64, visible.iter().map(|&row| f64::from(pool.examples.all[row].weight)));
    let unlabeled = unlabeled + pool.memory.sizes.iter().sum::<f64>() - earlier;
    (LABELED_SHARE * unlabeled / (earlier + new.sum::<f64>()).max(1e-9)).max(1.0) as f32
}

/// The documents in each class that no E-step moves: the visible examples, and those of earlier fits.
pub(crate) fn fixed_sizes(pool: &Pool<'_>, visible: &[usize]) -> Vec<f64> {
    let mut sizes = pool.memory.sizes.clone();
    sizes.resize(pool.classes, 0.0);
    for &row in visible {
        pool.examples
            .classes_of(row)
            .iter()
            .for_each(|&class| sizes[class] += f64::from(pool.examples.all[row].weight));
    }
    sizes
}
