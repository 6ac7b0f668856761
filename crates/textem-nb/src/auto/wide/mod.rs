//! The same stack for very many classes. A document is weighed only against a shortlist of them, so a fit costs what
//! its documents' rivals cost, and no table has a cell for each class and each document or word.

mod em;
mod svm;

use rayon::prelude::*;
use textem_corpus::Job;
use textem_math::{Rows, add_scaled, best, center, mix};

use super::blend::{HeldOut, Scores};
use super::components::Gate;
use super::estimate::Trial;
use super::examples::{Example, Kind};
use super::features::Weighting;
use super::linear::{Linear, centered_bias};
use super::memory::{Memory, Tuning};
use super::pool::Pool;
use super::tuning::{FEWEST_SCORES, KEPT_SCORES, WIDE_HELD_OUT, WIDE_PAIRS, WORD_SCORERS};
use super::weights::Weights;
use super::{calibration, familiarity, folds, shares};
use crate::Result;
use crate::rows::push_summed;
use crate::training::Task;
use em::SparseEm;

/// Whether a fit goes this way: a first one, on words alone, with one label a document and so many classes that each
/// document has hundreds that do not matter to it.
pub(super) fn suits(task: &Task<'_>, sample: usize) -> bool {
    let classes = task.targets.classes.len();
    classes > WIDE_PAIRS[0]
        && classes * (task.targets.labels.len() + sample) > WIDE_PAIRS[1]
        && task.training.updates == 0
        && !task.targets.several
        && task.training.known_shares.is_empty()
        && task.corpus.lexicon().vectors().is_none()
}

/// A scorer's weights by word, most of which are 0.
struct Sparse {
    weights: Rows,
    bias: Vec<f32>,
}

impl Sparse {
    /// The centered scores of one of the pool's rows.
    fn scores(&self, pool: &Pool<'_>, row: usize) -> Vec<f32> {
        let mut scores = self.bias.clone();
        for (word, value) in pool.rows.pairs(row) {
            self.weights.pairs(word as usize).for_each(|(class, weight)| scores[class as usize] += value * weight);
        }
        center(&mut scores);
        scores
    }

    /// This scorer and another, each times its factor.
    fn blended(&self, other: &Self, factors: &[f64]) -> Self {
        let (parts, mut entries) =
            ([self, other].into_iter().zip(factors.iter().map(|&factor| factor as f32)), Vec::new());
        let mut sum = Self { weights: Rows::default(), bias: vec![0.0; self.bias.len()] };
        parts.clone().for_each(|(part, factor)| add_scaled(&mut sum.bias, &part.bias, factor));
        for word in 0..self.weights.len() {
            entries.clear();
            for (part, factor) in parts.clone() {
                entries.extend(part.weights.pairs(word).map(|(class, weight)| (class, factor * weight)));
            }
            push_summed(&mut sum.weights, &mut entries);
        }
        sum
    }
}

/// Both scorers, from the `visible` examples.
fn run(pool: &Pool<'_>, visible: &[usize], seed: u64, job: &Job) -> Result<(SparseEm, Sparse)> {
    let em = SparseEm::fit(pool, visible, job)?;
    let svm = svm::fit(pool, visible, &em.shortlists(pool, visible, job)?, seed, job)?;
    Ok((em, svm))
}

pub(super) fn fit(
    task: &mut Task<'_>,
    pool: &Pool<'_>,
    weighting: &Weighting,
    originals: &[usize],
) -> Result<(Linear, Memory)> {
    let (examples, seed, job) = (pool.examples, task.params.seed, task.job);
    let (usable, mut held_out) = (examples.rows_where(|kind| kind != Kind::Name), Vec::new());
    let folds = folds::folds((examples, None), originals, pool.classes, WIDE_HELD_OUT, seed);
    let kept = FEWEST_SCORES.max(KEPT_SCORES / 4 / folds.iter().map(Vec::len).sum::<usize>().max(1));
    for hidden in folds {
        let visible = Vec::from_iter(usable.iter().copied().filter(|row| hidden.binary_search(row).is_err()));
        let (em, svm) = run(pool, &visible, seed, job)?;
        held_out.par_extend(hidden.par_iter().map(|&row| {
            let (Example { class, weight, .. }, of_svm) = (examples.all[row], svm.scores(pool, row));
            let scores =
                Scores::new(&[&em.scorer.scores(pool, row), &of_svm], kept, Some(class), mix(row as u64) as usize);
            HeldOut { row, class, weight: weight.min(1.0).into(), scores, right_alone: best(of_svm.iter()) == class }
        }));
    }
    held_out.sort_by_key(|document| document.row);
    let (SparseEm { scorer, counts, sizes }, svm) = run(pool, &usable, seed, job)?;

    let checks = calibration::Checks { held_out: &held_out, probes: &[], scorers: WORD_SCORERS };
    let tuning = calibration::tune(examples, checks, &pool.memory.tuning, 0.0);
    let Sparse { weights, mut bias } = scorer.blended(&svm, &tuning.blend.weights);
    bias.iter_mut().zip(&tuning.blend.bias).for_each(|(bias, &own)| *bias += own as f32);
    let linear = Linear {
        weighting: weighting.clone(),
        weights: Weights::sparse(weights, pool.classes, true),
        bias: centered_bias(&bias, &pool.taught),
        shares: shares::normalized(sizes.clone()),
        owners: None,
        vectors: None,
    };
    let Sparse { mut weights, bias } = svm;
    weights.push((0..).zip(bias));
    let svm = Weights::sparse(weights, pool.classes, false);
    Trial { examples, held_out: &held_out, originals }.record(task, &tuning.blend, &linear.shares, false);
    let tuning = Tuning { typical: familiarity::typical(&svm, (pool, &Gate::of(pool, None)), None), ..tuning };
    Ok((linear, Memory { counts, sizes, svm, tuning, ..pool.memory.clone() }))
}
