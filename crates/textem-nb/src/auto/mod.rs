//! The default method. A ridge regression on words and latent directions starts a soft EM; both are cross-fitted, and
//! the held-out labels decide how they are blended and how sure the result is. `docs/methods-nb.md` has the equations.
//!
//! It is a stack: [`features`], [`scorers`], their [`blend`], and the [`estimate`]. [`tuning`] has every constant.

mod blend;
mod cross_fit;
mod estimate;
mod features;
mod folds;
mod linear;
mod memory;
mod pool;
mod scorers;
mod tuning;

use rayon::prelude::*;
use textem_corpus::Epoch;
use textem_em::Footprint;
use textem_math::{Table, center, scale};

pub(crate) use features::{Latent, Weighting};
pub(crate) use linear::Linear;
pub(crate) use memory::{Example, Memory};
#[cfg(feature = "cluster")]
pub(crate) use scorers::soft_em::Refinement;
pub(crate) use tuning::SCORERS;

use crate::Result;
use crate::auto::tuning::{KEPT_SCORES, LAST_SPREAD, LATENT_UP_TO, UNTAUGHT_BIAS};
use crate::training::Task;
use cross_fit::CrossFit;
use pool::Pool;
use scorers::soft_em;

pub(crate) fn fit(task: &mut Task<'_>, earlier: Option<&Memory>) -> Result<(Linear, Memory, Vec<Epoch>)> {
    let (seed, classes, sample) = (task.params.seed, task.targets.classes.len(), pool::sample(task));
    let needs = Needs::of(task, earlier, sample.len());
    let spare = task.corpus.make_room(needs.shared + needs.run, task.job)?;
    let at_once = rayon::current_num_threads().min(1 + spare / needs.run);

    let mut memory = earlier.cloned().unwrap_or_default().with(task)?;
    let weighting = Weighting::new(task.training.labeled() + task.training.unlabeled, &memory.frequencies);
    let pool = Pool::new(&memory, task.corpus, &sample, &weighting)?;
    let wants_latent = memory.examples.len() <= LATENT_UP_TO;
    let latent = if wants_latent { Latent::fit(&pool.rows, &weighting, seed, task.job)? } else { None };
    let folds = folds::folds(&memory, seed);
    let (mut runs, mut em) = CrossFit::run(&pool, latent.as_ref(), &folds, at_once, seed, task.job)?;

    let (mut history, mut unlabeled) = (Vec::new(), None);
    if task.unlabeled > 0 {
        let footprint = Footprint { model: needs.shared + needs.run / 2, statistics: needs.table };
        let fitted = soft_em::fit_corpus(task, &pool, em, &weighting, sample.len() < task.unlabeled, footprint)?;
        (em, unlabeled, history) = (fitted.method.model, Some(fitted.method.unlabeled), fitted.history);
        let mut scores = Table::zeros(pool.rows.len(), classes);
        em.score_pool(&pool, &mut scores);
        em.set_spread(LAST_SPREAD, &pool, &scores, &(0..memory.examples.len()).collect::<Vec<_>>());
    }
    runs.add_em(&em, runs.main_share);

    let (blend, uncalibrated) = estimate::judge(task, &memory, &runs, earlier);
    let CrossFit { ridge, em_weights: mut weights, em_bias: mut bias, .. } = runs;
    let [of_em, of_ridge] = blend.weights.map(|weight| weight as f32);
    [weights.padded_mut(), &mut bias].into_iter().for_each(|values| scale(values, of_em));
    ridge.fold_into(of_ridge, &mut weights, &mut bias);
    weights.par_rows_mut().for_each(|row| center(&mut row[..classes]));
    bias.truncate(classes);
    for ((bias, extra), &taught) in bias.iter_mut().zip(&blend.bias).zip(&pool.taught) {
        *bias = if taught { *bias + *extra as f32 } else { 0.0 };
    }
    let mean = bias.iter().sum::<f32>() / pool.taught.iter().filter(|&&taught| taught).count() as f32;
    bias.iter_mut()
        .zip(&pool.taught)
        .for_each(|(bias, &taught)| *bias = if taught { *bias - mean } else { UNTAUGHT_BIAS });

    memory.blend = Some(uncalibrated);
    if let Some((counts, sizes)) = unlabeled {
        memory.unlabeled = counts;
        memory.unlabeled_sizes.iter_mut().zip(sizes).for_each(|(sum, size)| *sum += size);
    }
    let total: f64 = em.shares.iter().sum();
    let shares = em.shares.iter().map(|share| share / total).collect();
    Ok((Linear { weighting, weights, bias, shares }, memory, history))
}

/// Bytes of memory: for what all runs share, for each run, and for one words × classes table.
struct Needs {
    shared: usize,
    run: usize,
    table: usize,
}

impl Needs {
    fn of(task: &Task<'_>, earlier: Option<&Memory>, sample: usize) -> Self {
        let (words, classes) = (task.corpus.vocabulary().len(), task.targets.classes.len());
        let (table, length) = (Table::<f32>::bytes_for(words, classes), pool::mean_entries(task.corpus));
        let labeled = task.targets.labels.len() + earlier.map_or(0, |memory| memory.examples.len());
        let labeled_entries = task.targets.labels.len() * length + earlier.map_or(0, |memory| memory.rows.entries());
        let (rows, entries) = (labeled + sample, labeled_entries + sample * length);
        let latent = if labeled <= LATENT_UP_TO { Latent::bytes(rows, entries, words) } else { 0 };
        let before = earlier.map_or(0, |memory| table + memory.rows.bytes() + 3 * memory.unlabeled.bytes());
        let held_out = 12 * KEPT_SCORES.min(labeled * classes) + 150 * labeled;
        Self {
            shared: 3 * table + 8 * labeled_entries + 16 * entries + 48 * words + latent + held_out + before,
            run: 2 * table + 2 * Table::<f32>::bytes_for(rows, classes) + 4 * words + 16 * rows,
            table,
        }
    }
}
