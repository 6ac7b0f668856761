//! EM with tempered class weights, on the pool. Naive Bayes scores are far too sure of themselves, so they are scaled
//! to a set spread, which rises as the fit settles.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use textem_corpus::{Job, Progress};
use textem_math::{Real, Table, add_scaled, center, kernels};

use super::pool::Pool;
use super::ridge::Ridge;
use crate::Result;
use crate::rows::numbers;

const ITERATIONS: usize = 12;
/// The standard deviation of the scores, in the first iteration and in the last.
const FIRST_SPREAD: f32 = 1.5;
pub(super) const LAST_SPREAD: f32 = 3.0;
/// The corpus's own word distribution weighs this many times a class's in that class's smoothed one.
const BACKGROUND: f32 = 1.5;
/// Labeled documents are weighted up to at least this share of the unlabeled ones.
const LABELED_SHARE: f64 = 0.02;
/// This much of the class shares is spread evenly, so that no class dies out.
const EVEN_SHARE: f64 = 0.02;
/// The share of a class that has no example.
const NO_SHARE: f64 = 1e-12;
/// With fewer unlabeled rows, the spread is measured on the labeled ones.
const FEWEST_UNLABELED: usize = 20;

/// A document's score in a class is `scale · Σ_w x_w ratios[w]`, centered over the classes, plus the log of the share.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SoftModel {
    pub ratios: Table<f32>,
    pub scale: f32,
    pub shares: Vec<f64>,
}

impl SoftModel {
    pub fn log_shares(&self) -> Vec<f32> {
        self.shares.iter().map(|share| share.ln() as f32).collect()
    }

    /// The same as the offsets of [`kernels::softmax_row`].
    pub fn offsets(&self) -> Vec<f32> {
        let mut offsets = self.log_shares();
        offsets.resize(self.ratios.stride(), f32::NEG_INFINITY);
        offsets
    }

    /// Writes a weighted document's centered scores, before the scale and the shares, to a padded row.
    pub fn raw_scores(&self, ids: &[u32], values: &[f32], scores: &mut [f32]) {
        scores.fill(0.0);
        kernels::add_rows(&self.ratios, ids, values, scores);
        center(&mut scores[..self.shares.len()]);
    }

    /// Scales the scores of the pool's unlabeled rows, or else of its `visible` ones, to a spread.
    pub fn set_spread(&mut self, spread: f32, pool: &Pool<'_>, scores: &Table<f32>, visible: &[usize]) {
        let square = |row: usize| f64::from(scores.values(row).iter().map(|score| score * score).sum::<f32>());
        let (squares, rows) = match pool.unlabeled() {
            rows if rows.len() >= FEWEST_UNLABELED => (rows.clone().map(square).sum::<f64>(), rows.len()),
            rows => (rows.clone().chain(visible.iter().copied()).map(square).sum(), rows.len() + visible.len()),
        };
        self.scale = scale_for(spread, squares, (rows * pool.classes) as f64);
    }

    /// Writes the raw scores of all the pool's rows.
    pub fn score_pool(&self, pool: &Pool<'_>, scores: &mut Table<f32>) {
        pool.rows.product_into(&self.ratios, scores);
        scores.par_rows_mut().for_each(|row| center(&mut row[..pool.classes]));
    }
}

/// The factor that gives so many scores, with this sum of squares, a spread.
pub(super) fn scale_for(spread: f32, squares: f64, scores: f64) -> f32 {
    spread / (squares / scores.max(1.0)).sqrt().max(1e-3) as f32
}

/// Turns a word's padded row of expected weights N_wc into ln(1 + (N_wc / m_c) / (BACKGROUND · T_w + 1)), where m_c is
/// the class's share of all weight and T_w the word's total. Up to a constant, that is the log of the class's word
/// distribution mixed with the corpus's, which smooths small and large classes alike.
pub(super) fn to_ratios(row: &mut [f32], total: f32, inverse_masses: &[f32]) {
    let factor = (BACKGROUND * total + 1.0).recip();
    row.iter_mut().zip(inverse_masses).for_each(|(cell, inverse)| *cell = 1.0 + *cell * inverse * factor);
    f32::ln_all(row);
}

/// 1 / m_c from each class's padded total weight.
pub(super) fn inverse_masses(masses: &[f32]) -> Vec<f32> {
    let total: f32 = masses.iter().sum();
    masses.iter().map(|&mass| if mass > 1e-9 * total { total / mass } else { 0.0 }).collect()
}

/// Class shares from expected numbers of documents.
pub(super) fn shares(sizes: impl Iterator<Item = f64> + Clone, taught: &[bool]) -> Vec<f64> {
    let even = EVEN_SHARE / taught.iter().filter(|&&taught| taught).count().max(1) as f64;
    let total = sizes.clone().sum::<f64>().max(f64::MIN_POSITIVE);
    sizes
        .zip(taught)
        .map(|(size, &taught)| if taught { (1.0 - EVEN_SHARE) * size / total + even } else { NO_SHARE })
        .collect()
}

/// The factor on each labeled document, beside so many unlabeled ones.
pub(super) fn boost(pool: &Pool<'_>, visible: &[usize], unlabeled: usize) -> f32 {
    let labeled: f64 = visible.iter().map(|&row| f64::from(pool.memory.examples[row].weight)).sum();
    let unlabeled = unlabeled as f64 + pool.memory.unlabeled_sizes.iter().sum::<f64>();
    (LABELED_SHARE * unlabeled / labeled.max(1e-9)).max(1.0) as f32
}

/// The documents in each class that no E-step moves: the visible examples, and those of earlier fits.
pub(super) fn fixed_sizes(pool: &Pool<'_>, visible: &[usize]) -> Vec<f64> {
    let mut sizes = pool.memory.unlabeled_sizes.clone();
    visible
        .iter()
        .map(|&row| pool.memory.examples[row])
        .for_each(|example| sizes[example.class] += f64::from(example.weight));
    sizes
}

/// Runs EM from the ridge's guesses. Hidden examples and `probes` take no part, so that they are scored as new
/// documents are. Returns the model, and the raw scores of all rows.
pub(super) fn fit(
    pool: &Pool<'_>,
    ridge: &Ridge<'_>,
    visible: &[usize],
    probes: &[usize],
    job: &Job,
) -> Result<(SoftModel, Table<f32>)> {
    let (classes, unlabeled, earlier) = (pool.classes, pool.unlabeled(), &pool.memory.unlabeled);
    let (mut scores, mut weights) = (Table::zeros(pool.rows.len(), classes), Table::zeros(pool.rows.len(), classes));
    let (boost, fixed_sizes) = (boost(pool, visible, unlabeled.len()), fixed_sizes(pool, visible));
    let mut present = vec![0.0; pool.rows.len()];
    present[unlabeled.clone()].fill(1.0);
    probes.iter().for_each(|&row| present[row] = 0.0);
    for &row in visible {
        let example = pool.memory.examples[row];
        (weights.row_mut(row)[example.class], present[row]) = (boost * example.weight, example.weight);
    }
    let total_of = |word| {
        pool.by_word
            .pairs(word)
            .map(|(row, value)| present[row as usize] * value)
            .chain(earlier.pairs(word).map(|pair| pair.1))
            .sum()
    };
    let totals: Vec<f32> = (0..pool.words()).into_par_iter().map(total_of).collect();
    let mut earlier_masses = weights.blank_row();
    (0..earlier.len())
        .flat_map(|word| earlier.pairs(word))
        .for_each(|(class, weight)| earlier_masses[class as usize] += weight);

    let (all, ones) = (numbers(pool.rows.len()), vec![1.0_f32; unlabeled.len()]);
    let sum_unlabeled = |table: &Table<f32>| {
        let mut sums = table.blank_row();
        kernels::add_rows(table, &all[unlabeled.clone()], &ones, &mut sums);
        sums
    };
    let assign = |model: &SoftModel, scores: &Table<f32>, weights: &mut Table<f32>| {
        let offsets = model.offsets();
        weights.par_rows_mut().enumerate().skip(unlabeled.start).filter(|&(row, _)| present[row] > 0.0).for_each(
            |(row, weights)| {
                weights.copy_from_slice(scores.row(row));
                kernels::softmax_row(weights, model.scale, &offsets);
            },
        );
    };

    // The first guesses are centered on the corpus, so that a class with more labels, or longer ones, has no head start.
    scores.par_rows_mut().enumerate().skip(unlabeled.start).for_each(|(row, scores)| ridge.scores(row, scores));
    if unlabeled.len() >= FEWEST_UNLABELED {
        let sums = sum_unlabeled(&scores);
        scores.par_rows_mut().for_each(|row| add_scaled(row, &sums, -1.0 / unlabeled.len() as f32));
    }
    let even = shares(std::iter::repeat_n(1.0, classes), &pool.taught);
    let mut model = SoftModel { ratios: Table::zeros(pool.words(), classes), scale: 1.0, shares: even };
    model.set_spread(FIRST_SPREAD, pool, &scores, visible);
    assign(&model, &scores, &mut weights);

    for iteration in if unlabeled.is_empty() { ITERATIONS } else { 1 }..=ITERATIONS {
        job.report(Progress::Working)?;
        let mut masses = earlier_masses.clone();
        kernels::add_rows(&weights, &all, &pool.lengths, &mut masses);
        let inverse_masses = inverse_masses(&masses);
        model.ratios.par_rows_mut().enumerate().for_each(|(word, row)| {
            let (documents, values) = pool.by_word.get(word);
            row.fill(0.0);
            if totals[word] > 0.0 {
                earlier.pairs(word).for_each(|(class, weight)| row[class as usize] = weight);
                kernels::add_rows(&weights, documents, values, row);
                to_ratios(row, totals[word], &inverse_masses);
            }
        });
        model.score_pool(pool, &mut scores);
        let progress = (iteration - 1) as f32 / (ITERATIONS - 1) as f32;
        model.set_spread(FIRST_SPREAD + (LAST_SPREAD - FIRST_SPREAD) * progress, pool, &scores, visible);
        // The shares follow the weights, as in plain EM, and so come from the text rather than from the labels.
        for _ in 0..2 {
            assign(&model, &scores, &mut weights);
            let sizes = sum_unlabeled(&weights);
            model.shares =
                shares(fixed_sizes.iter().zip(&sizes).map(|(fixed, &size)| fixed + f64::from(size)), &pool.taught);
        }
        assign(&model, &scores, &mut weights);
    }
    Ok((model, scores))
}
