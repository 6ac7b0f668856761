//! The class shares that a model finds in the pool, and the biases that make it find given ones.

use rayon::prelude::*;
use textem_math::{Table, add_scaled, best, center, kernels};

use super::blend::Blend;
use super::components::Gate;
use super::components::groups::likeliest;
use super::estimate::Trial;
use super::features::Placed;
use super::linear::{Linear, Scorers, damping};
use super::memory::Tuning;
use super::pool::Pool;
use super::tuning::{
    FEWEST_TO_MATCH, MATCHING_ROUNDS, MATCHING_SWING, MATCHING_TOLERANCE, MOST_MISSED, NO_SHARE, SHARP,
};
use crate::training::Task;

/// The last step of a fit.
pub(super) struct Finish<'a> {
    pub task: &'a Task<'a>,
    pub pool: &'a Pool<'a>,
    pub gate: &'a Gate,
    pub trial: &'a Trial<'a>,
    /// EM's expected number of documents in each class.
    pub sizes: &'a [f64],
    /// The share of the documents that came before this fit.
    pub earlier_share: f64,
}

impl Finish<'_> {
    /// The blended model with its shares. Where those are set by the user or by a catch-all, the blend moves to give them.
    pub fn linear(&self, scorers: &Scorers<'_>, tuning: &mut Tuning, earlier: Option<&Linear>) -> Linear {
        let (pool, known) = (self.pool, &self.pool.known_shares);
        let linear = scorers.blended(&tuning.blend, Vec::new());
        let mut census = Census::new(&linear, (pool, scorers.vectors.map(|vectors| vectors.0)), &self.gate.voices);
        if !tuning.matches_shares && known.is_empty() {
            return Linear { shares: self.found(&census, earlier), ..linear };
        }
        let mut shares =
            if tuning.matches_shares { normalized(self.sizes.to_vec()) } else { self.found(&census, earlier) };
        let before = shares.clone();
        known.impose(&mut shares);
        if pool.unlabeled().len() < FEWEST_TO_MATCH {
            let before = earlier.map_or(&before, |earlier| &earlier.shares);
            let biases = tuning.blend.bias.iter_mut().zip(&shares).zip(before);
            biases.for_each(|((bias, share), before)| *bias += (share / before).ln());
            return scorers.blended(&tuning.blend, shares);
        }
        if let Some(catch_all) = self.gate.catch_all.filter(|_| tuning.matches_shares && earlier.is_none()) {
            census.factor = SHARP;
            census.match_midway(&shares);
            // With the shares right, a class gains as many wrong documents as it misses. That tells its precision, which
            // the catch-all's few labels cannot.
            let hits = self.trial.hits(&census.applied_to(&tuning.blend));
            let missed = |class: usize| {
                shares[class]
                    * ((hits[class].total - hits[class].right + 1) as f64 / (hits[class].total + 2) as f64)
                        .min(MOST_MISSED)
            };
            let errors: f64 = (0..pool.classes).filter(|&class| class != catch_all).map(missed).sum();
            census.match_certainty(&shares, 1.0 - (1.0 + shares[catch_all]) * errors);
        }
        census.match_midway(&shares);
        tuning.blend = census.applied_to(&tuning.blend);
        scorers.blended(&tuning.blend, shares)
    }

    /// The shares by the labels, the mean probabilities of the other documents, and the earlier model's.
    fn found(&self, census: &Census<'_>, earlier: Option<&Linear>) -> Vec<f64> {
        let voices = |voices: &[f32]| f64::from(voices.iter().sum::<f32>());
        let unlabeled =
            self.task.unlabeled as f64 * voices(&self.gate.voices) / self.pool.unlabeled().len().max(1) as f64;
        let mut sizes: Vec<f64> = census.means().probabilities.iter().map(|share| share * unlabeled).collect();
        self.task.targets.labels.iter().for_each(|label| sizes[label.class] += label.weight);
        let mut shares = normalized(sizes);
        if let Some(earlier) = earlier {
            shares.iter_mut().for_each(|share| *share *= 1.0 - self.earlier_share);
            shares.iter_mut().zip(&earlier.shares).for_each(|(share, earlier)| *share += self.earlier_share * earlier);
        }
        normalized(shares)
    }
}

/// The share of the pool's rows for which each class is the likeliest.
pub(super) fn of_answers(linear: &Linear, pool: &Pool<'_>, vectors: Option<&Placed>) -> Vec<f64> {
    let mut sizes = vec![0.0; pool.classes];
    likeliest(&Census::new(linear, (pool, vectors), &pool.voices).scores)
        .into_iter()
        .for_each(|class| sizes[class] += 1.0);
    normalized(sizes)
}

pub(super) fn normalized(mut sizes: Vec<f64>) -> Vec<f64> {
    sizes.iter_mut().for_each(|size| *size = size.max(NO_SHARE));
    let all: f64 = sizes.iter().sum();
    sizes.iter().map(|size| size / all).collect()
}

/// A model's scores on the pool's unlabeled rows, as they would be under another factor and further biases.
struct Census<'a> {
    scores: Table<f32>,
    voices: &'a [f32],
    factor: f32,
    shift: Vec<f32>,
    taught: &'a [bool],
}

/// Means over the rows.
struct Means {
    pub probabilities: Vec<f64>,
    /// How fast each of those grows with its class's bias.
    slopes: Vec<f64>,
    /// Of the highest probability.
    certainty: f64,
}

impl<'a> Census<'a> {
    pub fn new(linear: &Linear, (pool, vectors): (&'a Pool<'_>, Option<&Placed>), voices: &'a [f32]) -> Self {
        let mut scores = Table::zeros(pool.rows.len(), pool.classes);
        pool.rows.product_into(&linear.weights.dense(), &mut scores);
        scores.par_rows_mut().for_each(|row| add_scaled(row, &linear.bias, 1.0));
        if let Some((vectors, on)) = vectors.zip(linear.vectors.as_ref()) {
            add_scaled(scores.padded_mut(), vectors.rows.product(&on.weights).padded(), 1.0);
        }
        Self { shift: scores.blank_row(), scores, voices, factor: 1.0, taught: &pool.taught }
    }

    pub fn means(&self) -> Means {
        let (classes, all) = (self.scores.columns(), self.voices.iter().sum::<f32>().max(1e-9));
        let (mut row, mut offsets) = (self.scores.blank_row(), vec![0.0; classes]);
        offsets.resize(row.len(), f32::NEG_INFINITY);
        let (mut sums, mut slopes, mut certainty) = (row.clone(), row.clone(), 0.0);
        for (place, &voice) in self.voices.iter().enumerate().filter(|(_, voice)| **voice > 0.0) {
            row.copy_from_slice(&self.shift);
            add_scaled(&mut row, self.scores.row(place), self.factor);
            let damping = damping(kernels::largest(&row).into()) as f32;
            certainty += f64::from(voice / kernels::softmax_row(&mut row, damping, &offsets).1);
            add_scaled(&mut sums, &row, voice);
            slopes.iter_mut().zip(&row).for_each(|(slope, share)| *slope += voice * damping * share * (1.0 - share));
        }
        let mean = |sums: Vec<f32>| sums[..classes].iter().map(|sum| f64::from(sum / all)).collect();
        Means { probabilities: mean(sums), slopes: mean(slopes), certainty: certainty / f64::from(all) }
    }

    /// Moves the biases until the mean probabilities are these `shares`. Returns the mean certainty.
    pub fn match_shares(&mut self, shares: &[f64]) -> f64 {
        let (classes, mut means) = (shares.len(), self.means());
        let overlap = 1.0 - 1.0 / classes as f64;
        for round in 0..MATCHING_ROUNDS {
            let taught = || (0..classes).filter(|&class| self.taught[class]);
            let gap = |class: usize| (shares[class] / means.probabilities[class].max(1e-12)).ln();
            if taught().all(|class| gap(class).abs() < MATCHING_TOLERANCE) {
                break;
            }
            // Newton's step on the log of the share. Its bound shrinks, so that it cannot swing for ever.
            let bound = 4.0 * self.factor.max(1.0) / (1.0 + round as f32 / 4.0);
            let step = |class: usize| {
                overlap * gap(class) * means.probabilities[class].max(1e-12) / means.slopes[class].max(1e-12)
            };
            taught().for_each(|class| self.shift[class] += (step(class) as f32).clamp(-bound, bound));
            center(&mut self.shift[..classes]);
            means = self.means();
        }
        means.certainty
    }

    /// Where classes lie apart, a wide range of biases gives their shares. This takes its middle, and not an edge at which
    /// new documents would fall on the wrong side.
    pub fn match_midway(&mut self, shares: &[f64]) {
        let largest = best(shares.iter());
        let [fewer, more] = [-1.0, 1.0].map(|sign| {
            let moved = |(class, share): (usize, &f64)| {
                share * if class == largest { 1.0 } else { 1.0 + sign * MATCHING_SWING }
            };
            self.match_shares(&normalized(shares.iter().enumerate().map(moved).collect()));
            self.shift.clone()
        });
        self.shift = fewer.iter().zip(more).map(|(fewer, more)| (fewer + more) / 2.0).collect();
    }

    /// Finds the factor under which the `shares` go with a mean `certainty`.
    pub fn match_certainty(&mut self, shares: &[f64], certainty: f64) {
        let mut step = 4.0_f32;
        for _ in 0..6 {
            let change = if self.match_shares(shares) < certainty { step } else { step.recip() };
            textem_math::scale(&mut self.shift, change);
            (self.factor, step) = (self.factor * change, step.sqrt());
        }
    }

    /// The `blend` that its scores came from, under its factor and biases.
    pub fn applied_to(&self, blend: &Blend) -> Blend {
        let mut blend = blend.scaled(self.factor.into());
        blend.bias.iter_mut().zip(&self.shift).for_each(|(bias, &shift)| *bias += f64::from(shift));
        blend
    }
}
