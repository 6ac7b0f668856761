//! One run of the svm and of EM for each fold, with that fold's labels hidden, and one with none hidden.

use rayon::prelude::*;
use textem_corpus::Job;
use textem_math::{Table, add_scaled, best, center, mix};

use super::blend::{HeldOut, Scores};
use super::components::Gate;
use super::examples::{Example, Kind};
use super::features::Latent;
use super::pool::Pool;
use super::scorers::soft_em::{PoolEm, SoftModel};
use super::scorers::svm::Svm;
use crate::Result;
use crate::auto::tuning::{
    AGREEMENT_POWER, CLASSES, FEWEST_PROBES, FEWEST_SCORES, FOLDS_SHARE, KEPT_SCORES, PROBES, PROBES_APART, SCORERS,
};

/// What all runs start from.
#[derive(Clone, Copy)]
pub(super) struct Setup<'a> {
    pub pool: &'a Pool<'a>,
    pub latent: Option<&'a Latent>,
    pub gate: &'a Gate,
    /// The examples that count, ascending.
    pub usable: &'a [usize],
    pub seed: u64,
    pub job: &'a Job,
}

/// The sum of the runs, but for the EM of the one that hides nothing, which goes on to the whole corpus.
pub(super) struct CrossFit<'a> {
    pub svm: Svm<'a>,
    /// A row for each word, and then the bias.
    pub em: Table<f32>,
    /// The share of the final model that the run which hides nothing has.
    pub main_share: f32,
    /// In order of row.
    pub held_out: Vec<HeldOut>,
    /// Each fold's scores on the same unlabeled documents.
    pub probes: Vec<Vec<Scores>>,
}

struct Run<'a> {
    /// Unless it hides nothing.
    svm: Option<Svm<'a>>,
    em: SoftModel,
    held_out: Vec<HeldOut>,
    probes: Vec<Scores>,
}

impl<'a> CrossFit<'a> {
    /// Does `at_once` runs at a time, which changes no result. The run that hides nothing has the `whole` SVM, and its EM
    /// is returned too.
    pub fn run(setup: Setup<'a>, whole: &Svm<'_>, folds: &[Vec<usize>], at_once: usize) -> Result<(Self, SoftModel)> {
        let Setup { pool, latent, .. } = setup;
        let main_share = if folds.is_empty() { 1.0 } else { 1.0 - FOLDS_SHARE };
        let (svm, em) = (Svm::zeros(pool, latent), Table::zeros(pool.words() + 1, pool.classes));
        let mut sum = Self { svm, em, main_share, held_out: Vec::new(), probes: Vec::new() };
        let kept = FEWEST_SCORES.max(KEPT_SCORES / folds.iter().map(Vec::len).sum::<usize>().max(1));
        let (hidden, mut main): (Vec<&[usize]>, _) = (folds.iter().map(Vec::as_slice).chain([&[][..]]).collect(), None);
        for group in hidden.chunks(at_once) {
            let runs = group.par_iter().map(|hidden| Run::new(setup, whole, hidden, kept));
            for (run, hidden) in runs.collect::<Result<Vec<_>>>()?.into_iter().zip(group) {
                let share = if hidden.is_empty() { main_share } else { FOLDS_SHARE / folds.len() as f32 };
                add_scaled(sum.svm.weights.padded_mut(), run.svm.as_ref().unwrap_or(whole).weights.padded(), share);
                if hidden.is_empty() {
                    main = Some(run.em);
                } else {
                    run.em.add_to(&mut sum.em, share);
                    sum.held_out.extend(run.held_out);
                    sum.probes.push(run.probes);
                }
            }
        }
        sum.held_out.sort_by_key(|document| document.row);
        Ok((sum, main.expect("the last run hides nothing")))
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
    fn new(setup: Setup<'a>, whole: &Svm<'_>, hidden: &[usize], kept: usize) -> Result<Self> {
        let Setup { pool, latent, gate, usable, seed, job } = setup;
        let mut visible: Vec<usize> = usable.iter().copied().filter(|row| hidden.binary_search(row).is_err()).collect();
        let mut scores = vec![0.0; Table::<f32>::stride_for(pool.classes)];
        let compares =
            latent.is_some() && !hidden.is_empty() && !pool.unlabeled().is_empty() && pool.earlier_labels == 0;
        let mut guesses = |svm: &Svm<'_>| -> Vec<usize> {
            let guess = |&row| {
                svm.scores(row, &mut scores);
                best(scores[..pool.classes].iter())
            };
            hidden.iter().map(guess).collect()
        };
        let alone = compares.then(|| Svm::fit(pool, None, &visible, seed, job).map(|svm| guesses(&svm))).transpose()?;
        let own = (!hidden.is_empty()).then(|| Svm::fit(pool, latent, &visible, seed, job)).transpose()?;
        let svm = own.as_ref().unwrap_or(whole);
        let alone = alone.unwrap_or_else(|| guesses(svm));
        let apart = PROBES_APART.max(pool.unlabeled().len() / PROBES) as u64;
        let probes: Vec<usize> = pool
            .unlabeled()
            .filter(|&row| {
                !hidden.is_empty() && mix(row as u64).is_multiple_of(apart) && 2.0 * gate.voices[row] > pool.voices[row]
            })
            .collect();
        visible.retain(|&row| pool.examples.all[row].kind != Kind::Anchor);
        let (taught, known_shares) = (&pool.taught, &pool.known_shares);
        let em = PoolEm { pool, gate, visible: &visible, probes: &probes, taught, known_shares, schedule: CLASSES };
        let (em, em_scores) = em.run(em.level(svm.score_pool()), job)?;

        let mut log_shares = em.log_shares();
        center(&mut log_shares);
        let mut all_scores = |row: usize| -> Vec<(u32, [f32; SCORERS])> {
            svm.scores(row, &mut scores);
            let of_em = em_scores.values(row).iter().zip(&log_shares).map(|(score, log)| em.scale * score + log);
            (0..).zip(of_em.zip(&scores).map(|(em, &svm)| [em, svm])).collect()
        };
        let probes = probes
            .into_iter()
            .map(|row| Scores::new(all_scores(row), FEWEST_SCORES, None, mix(row as u64) as usize))
            .collect();
        let held_out = hidden.iter().zip(alone).map(|(&row, alone)| {
            let Example { class, weight, .. } = pool.examples.all[row];
            let scores = Scores::new(all_scores(row), kept, Some(class), mix(row as u64) as usize);
            HeldOut { row, class, weight: weight.min(1.0).into(), scores, right_alone: alone == class }
        });
        let held_out = held_out.collect();
        Ok(Self { svm: own, em, held_out, probes })
    }
}
