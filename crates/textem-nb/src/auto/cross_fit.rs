//! One run of the ridge and of EM for each fold, with that fold's labels hidden, and one with none hidden.

use rayon::prelude::*;
use textem_corpus::Job;
use textem_math::{Table, add_scaled, best, center, mix};

use super::blend::{HeldOut, Scores};
use super::features::Latent;
use super::memory::Example;
use super::pool::Pool;
use super::scorers::ridge::Ridge;
use super::scorers::soft_em::{self, SoftModel};
use crate::Result;
use crate::auto::tuning::{
    AGREEMENT_POWER, FEWEST_PROBES, FEWEST_SCORES, FOLDS_SHARE, KEPT_SCORES, PROBES, PROBES_APART, SCORERS,
};

/// The sum of the runs, but for the EM of the one that hides nothing, which goes on to the whole corpus.
pub(super) struct CrossFit<'a> {
    pub ridge: Ridge<'a>,
    pub em_weights: Table<f32>,
    pub em_bias: Vec<f32>,
    /// The share of the final model that the run which hides nothing has.
    pub main_share: f32,
    /// In order of row.
    pub held_out: Vec<HeldOut>,
    /// Each fold's scores on the same unlabeled documents.
    pub probes: Vec<Vec<Scores>>,
}

struct Run<'a> {
    ridge: Ridge<'a>,
    em: SoftModel,
    held_out: Vec<HeldOut>,
    probes: Vec<Scores>,
}

impl<'a> CrossFit<'a> {
    /// Does `at_once` runs at a time, which changes no result. Also returns the EM of the run that hides nothing.
    pub fn run(
        pool: &'a Pool<'a>,
        latent: Option<&'a Latent>,
        folds: &[Vec<usize>],
        at_once: usize,
        seed: u64,
        job: &Job,
    ) -> Result<(Self, SoftModel)> {
        let main_share = if folds.is_empty() { 1.0 } else { 1.0 - FOLDS_SHARE };
        let em_weights = Table::zeros(pool.words(), pool.classes);
        let (ridge, em_bias) = (Ridge::zeros(pool, latent), em_weights.blank_row());
        let mut sum = Self { ridge, em_weights, em_bias, main_share, held_out: Vec::new(), probes: Vec::new() };
        let kept = FEWEST_SCORES.max(KEPT_SCORES / folds.iter().map(Vec::len).sum::<usize>().max(1));
        let (hidden, mut main): (Vec<&[usize]>, _) = (folds.iter().map(Vec::as_slice).chain([&[][..]]).collect(), None);
        for group in hidden.chunks(at_once) {
            let runs = group.par_iter().map(|hidden| Run::new(pool, latent, hidden, kept, seed, job));
            for (run, hidden) in runs.collect::<Result<Vec<_>>>()?.into_iter().zip(group) {
                let share = if hidden.is_empty() { main_share } else { FOLDS_SHARE / folds.len() as f32 };
                add_scaled(sum.ridge.weights.padded_mut(), run.ridge.weights.padded(), share);
                if hidden.is_empty() {
                    main = Some(run.em);
                } else {
                    sum.add_em(&run.em, share);
                    sum.held_out.extend(run.held_out);
                    sum.probes.push(run.probes);
                }
            }
        }
        sum.held_out.sort_by_key(|document| document.row);
        Ok((sum, main.expect("the last run hides nothing")))
    }

    pub fn add_em(&mut self, em: &SoftModel, share: f32) {
        add_scaled(self.em_weights.padded_mut(), em.ratios.padded(), share * em.scale);
        add_scaled(&mut self.em_bias, &em.log_shares(), share);
    }

    /// A guess at the accuracy that needs no label, from how often fits on different labels disagree.
    /// Folds that share most of their labels disagree less, by the jackknife's factor.
    pub fn accuracy_by_agreement(&self, classes: usize) -> Option<f64> {
        let (mut different, mut compared) = (0, 0);
        for (place, first) in self.probes.iter().enumerate() {
            for second in &self.probes[..place] {
                different += first.iter().zip(second).filter(|(a, b)| a.guess() != b.guess()).count();
                compared += first.len();
            }
        }
        let disagreement = different as f64 / compared as f64 * (self.probes.len() as f64 - 1.0).sqrt();
        let chance_error = 1.0 - 1.0 / classes as f64;
        (compared >= FEWEST_PROBES)
            .then(|| 1.0 - chance_error * (1.0 - (1.0 - disagreement / chance_error).max(0.0).powf(AGREEMENT_POWER)))
    }
}

impl<'a> Run<'a> {
    /// `hidden` ascends. Each of those rows keeps about `kept` scores.
    fn new(
        pool: &'a Pool<'a>,
        latent: Option<&'a Latent>,
        hidden: &[usize],
        kept: usize,
        seed: u64,
        job: &Job,
    ) -> Result<Self> {
        let visible: Vec<usize> =
            (0..pool.memory.examples.len()).filter(|row| hidden.binary_search(row).is_err()).collect();
        let mut scores = vec![0.0; Table::<f32>::stride_for(pool.classes)];
        let compares = latent.is_some() && !hidden.is_empty() && !pool.unlabeled().is_empty();
        let mut guesses = |ridge: &Ridge<'_>| -> Vec<usize> {
            let guess = |&row| {
                ridge.scores(row, &mut scores);
                best(scores[..pool.classes].iter())
            };
            hidden.iter().map(guess).collect()
        };
        let alone =
            compares.then(|| Ridge::fit(pool, None, &visible, seed, job).map(|ridge| guesses(&ridge))).transpose()?;
        let ridge = Ridge::fit(pool, latent, &visible, seed, job)?;
        let alone = alone.unwrap_or_else(|| guesses(&ridge));
        let apart = PROBES_APART.max(pool.unlabeled().len() / PROBES) as u64;
        let probes: Vec<usize> =
            pool.unlabeled().filter(|&row| !hidden.is_empty() && mix(row as u64).is_multiple_of(apart)).collect();
        let (em, em_scores) = soft_em::fit_pool(pool, &ridge, &visible, &probes, job)?;

        let mut log_shares = em.log_shares();
        center(&mut log_shares);
        let mut all_scores = |row: usize| -> Vec<(u32, [f32; SCORERS])> {
            ridge.scores(row, &mut scores);
            let of_em = em_scores.values(row).iter().zip(&log_shares).map(|(score, log)| em.scale * score + log);
            (0..).zip(of_em.zip(&scores).map(|(em, &ridge)| [em, ridge])).collect()
        };
        let probes = probes
            .into_iter()
            .map(|row| Scores::new(all_scores(row), FEWEST_SCORES, None, mix(row as u64) as usize))
            .collect();
        let held_out = hidden.iter().zip(alone).map(|(&row, alone)| {
            let Example { class, weight, .. } = pool.memory.examples[row];
            let scores = Scores::new(all_scores(row), kept, Some(class), mix(row as u64) as usize);
            HeldOut { row, class, weight: weight.min(1.0).into(), scores, right_alone: alone == class }
        });
        let held_out = held_out.collect();
        Ok(Self { ridge, em, held_out, probes })
    }
}
