//! α, one for each topic, and η, by Minka's fixed point: prior ← prior · Σ [ψ(n + prior) − ψ(prior)] / (the same
//! for the totals).
//!
//! Only the mean of each count n is known, and ψ bends sharply near 0. So, after Teh, Kurihara and Welling (2008), a
//! term is taken as P(n > 0) · [ψ(E[n | n > 0] + prior) − ψ(prior)], with n Poisson.

use serde::{Deserialize, Serialize};
use textem_math::{ExactSum, Real, Table, digamma};

use crate::LdaParams;
use crate::collapsed::tuning::{
    ALPHA_MARGIN, ETA_MARGIN, ETA_WORDS, FIRST_ALPHA_SUM, FIRST_ETA, FIRST_ETA_SHARE, LEAST_ALPHA_SHARE, LEAST_PRIOR,
    MOST_ALPHA, MOST_ETA,
};
use crate::params::PRIORS;

#[derive(Serialize, Deserialize)]
pub(super) struct Priors {
    pub alpha: Vec<f64>,
    pub eta: f64,
    pub learns_alpha: bool,
    learns_eta: bool,
    mean_length: f64,
}

impl Priors {
    /// The `mean_count` is that of a word in a topic.
    pub fn for_fit(params: &LdaParams, eta: Option<f64>, mean_length: f64, mean_count: f64, topics: usize) -> Self {
        Self {
            alpha: vec![
                params.alpha.unwrap_or(
                    (FIRST_ALPHA_SUM.min(MOST_ALPHA[0] * mean_length) / topics as f64).max(LEAST_PRIOR)
                );
                topics
            ],
            eta: eta.unwrap_or((FIRST_ETA_SHARE * mean_count).clamp(LEAST_PRIOR, FIRST_ETA)),
            learns_alpha: params.learn_alpha,
            learns_eta: eta.is_none(),
            mean_length,
        }
    }

    /// A few new documents would be a poor guide to α, so it stays. η is learned from all counts, old and new.
    pub fn for_update(alpha: &[f64], eta: f64) -> Self {
        Self {
            alpha: alpha.to_vec(),
            eta: if eta == 0.0 { FIRST_ETA } else { eta },
            learns_alpha: false,
            mean_length: 0.0,
            learns_eta: true,
        }
    }

    /// The sums that α needs: the denominator, then each topic's numerator.
    pub fn sums(&self) -> usize {
        1 + self.alpha.len()
    }

    /// One step for each prior.
    pub fn learn(&mut self, sums: &[f64], counts: &Table<f32>, totals: &[f64], late: bool) {
        let stepped = |prior: f64, numerator: f64, denominator: f64| {
            if denominator > 0.0 { (prior * numerator / denominator).max(LEAST_PRIOR) } else { prior }
        };
        if self.learns_alpha {
            self.alpha
                .iter_mut()
                .zip(&sums[1..])
                .for_each(|(alpha, &sum)| *alpha = stepped(*alpha, ALPHA_MARGIN * sum, sums[0]));
            let sum: f64 = self.alpha.iter().sum();
            let least = LEAST_ALPHA_SHARE * sum / self.alpha.len() as f64;
            let excess = (sum / (MOST_ALPHA[usize::from(late)] * self.mean_length)).max(1.0);
            self.alpha
                .iter_mut()
                .for_each(|alpha| *alpha = (alpha.max(least) / excess).clamp(LEAST_PRIOR, *PRIORS.end()));
        }
        if self.learns_eta {
            let (eta, words) = (self.eta / ETA_MARGIN, counts.rows());
            let (priors, stride) = (vec![eta as f32; counts.stride()], words.div_ceil(ETA_WORDS));
            let mut counter = TableCounter::new(&priors);
            let sampled = (stride / 2..words).step_by(stride);
            let terms: f64 =
                sampled.clone().map(|word| f64::from(textem_math::kernels::sum(counter.terms(counts.row(word))))).sum();
            let mass = words as f64 * eta;
            let denominator: f64 = totals.iter().map(|total| digamma(total + mass) - digamma(mass)).sum();
            let most = MOST_ETA[usize::from(late)] * totals.iter().sum::<f64>() / (totals.len() * words) as f64;
            self.eta = (ETA_MARGIN * stepped(eta, terms / sampled.len() as f64, denominator))
                .min(most)
                .clamp(LEAST_PRIOR, *PRIORS.end());
        }
    }
}

/// Computes the terms of the fixed point for padded rows of expected counts.
pub(super) struct TableCounter {
    priors: Vec<f32>,
    digammas: Vec<f32>,
    chances: Vec<f32>,
    terms: Vec<f32>,
    /// The documents' denominator so far.
    denominator: ExactSum,
    /// Their numerators. They are multiples of 2⁻²⁴, so the sums are exact however the batches are cut.
    numerators: Vec<f64>,
}

impl TableCounter {
    pub fn new(priors: &[f32]) -> Self {
        let priors: Vec<f32> = priors.iter().map(|&prior| if prior > 0.0 { prior } else { 1.0 }).collect();
        let mut digammas = priors.clone();
        f32::digamma_all(&mut digammas);
        let (denominator, numerators) = (ExactSum::default(), vec![0.0; priors.len()]);
        Self { chances: priors.clone(), terms: priors.clone(), priors, digammas, denominator, numerators }
    }

    fn terms(&mut self, counts: &[f32]) -> &[f32] {
        // Under this, 1 − e^−n has lost its digits, and is n.
        const SMALL: f32 = 1e-3;
        self.chances.iter_mut().zip(counts).for_each(|(chance, count)| *chance = -count);
        f32::exp_all(&mut self.chances);
        for (((chance, term), &count), prior) in
            self.chances.iter_mut().zip(&mut self.terms).zip(counts).zip(&self.priors)
        {
            *chance = if count < SMALL { count } else { 1.0 - *chance };
            *term = count.max(SMALL) / chance.max(SMALL) + prior;
        }
        f32::digamma_all(&mut self.terms);
        for ((term, chance), digamma) in self.terms.iter_mut().zip(&self.chances).zip(&self.digammas) {
            *term = chance * (*term - digamma);
        }
        &self.terms
    }

    pub fn add_document(&mut self, counts: &[f32], length: f64, alpha_sum: f64) {
        // Adding this and taking it away rounds to 2⁻²⁴.
        const ROUNDER: f64 = (3 << 27) as f64;
        self.denominator.add(digamma(length + alpha_sum) - digamma(alpha_sum));
        self.terms(counts);
        self.numerators
            .iter_mut()
            .zip(&self.terms)
            .for_each(|(sum, &term)| *sum += f64::from(term) + ROUNDER - ROUNDER);
    }

    /// Adds the documents to the [`Priors::sums`].
    pub fn finish(self, sums: &mut [ExactSum]) {
        sums[0].merge(self.denominator);
        sums[1..].iter_mut().zip(self.numerators).for_each(|(sum, own)| sum.add(own));
    }
}
