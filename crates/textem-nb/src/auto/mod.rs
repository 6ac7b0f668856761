//! The default method. A ridge regression on words and latent directions starts a soft EM; both are cross-fitted, and
//! the held-out labels decide how they are blended and how sure the result is. `docs/methods-nb.md` has the equations.

mod blend;
mod cross_fit;
mod folds;
mod latent;
mod linear;
mod pool;
mod refine;
mod ridge;
mod soft_em;

use rayon::prelude::*;
use textem_corpus::Epoch;
use textem_corpus::em::Footprint;
use textem_math::{Table, center, scale};

pub(crate) use latent::Latent;
pub(crate) use linear::{Linear, Weighting};
pub(crate) use pool::{Example, Memory};
pub(crate) use refine::Refinement;

use crate::fit::Task;
use crate::model::Parameters;
use crate::rows::fingerprint;
use crate::{Effect, Estimate, Hits, Result};
use blend::{Blend, HeldOut, PRIOR_WEIGHTS};
use cross_fit::CrossFit;
use pool::{Kind, Pool};

/// With more labels than this, latent directions add nothing to the words.
const LATENT_UP_TO: usize = 20_000;
/// The folds' agreement counts as so many held-out labels in the accuracy that probabilities are matched to.
const AGREEMENT_WORTH: f64 = 20.0;
/// The scale of the blend when no label can be held out.
const UNCHECKED_SCALE: f64 = 1.5;
/// The bias of a class that has no example.
const UNTAUGHT_BIAS: f32 = -100.0;

pub(crate) fn fit(task: &mut Task<'_>, earlier: Option<&Memory>) -> Result<(Parameters, Vec<Epoch>)> {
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
        let fitted = refine::fit(task, &pool, em, &weighting, sample.len() < task.unlabeled, footprint)?;
        (em, unlabeled, history) = (fitted.method.model, Some(fitted.method.unlabeled), fitted.history);
        let mut scores = Table::zeros(pool.rows.len(), classes);
        em.score_pool(&pool, &mut scores);
        em.set_spread(soft_em::LAST_SPREAD, &pool, &scores, &(0..memory.examples.len()).collect::<Vec<_>>());
    }
    runs.add_em(&em, runs.main_share);

    let (blend, uncalibrated) = judge(task, &memory, &runs, earlier);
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
    Ok((Parameters::Auto(Linear { weighting, weights, bias, shares }, memory), history))
}

/// Fits and calibrates the blend, and records the estimate and each label's held-out verdict in the task.
/// Also returns the blend's weights before calibration.
fn judge(task: &mut Task<'_>, memory: &Memory, runs: &CrossFit<'_>, earlier: Option<&Memory>) -> (Blend, [f64; 2]) {
    let (classes, held_out) = (task.targets.classes.len(), &runs.held_out);
    // Earlier labels shaped the earlier unlabeled counts, and cannot be hidden from those. They keep their verdicts,
    // and since they would flatter EM, they speak only through the earlier blend.
    let earlier = earlier.filter(|earlier| earlier.unlabeled.entries() > 0);
    let settled = earlier.map_or(0, |earlier| earlier.examples.len());
    let unsettled = held_out.partition_point(|document| document.row < settled);
    let priors = earlier.and_then(|earlier| earlier.blend).unwrap_or(PRIOR_WEIGHTS);
    let blend = Blend::fit(&held_out[unsettled..], priors, classes);
    let is_judged = |row: usize| memory.examples[row].kind == Kind::Label;
    let fresh: Vec<&HeldOut> = held_out[unsettled..].iter().filter(|document| is_judged(document.row)).collect();
    let (mut hits, mut effect) = (vec![Hits::default(); classes], Effect::default());
    for row in (0..settled).filter(|&row| is_judged(row)) {
        let class = memory.examples[row].class;
        task.seen
            .find(memory.rows.row(row), || None)
            .flatten()
            .inspect(|verdict| hits[class].add(verdict.class == class));
    }
    for document in &fresh {
        let right = blend.verdict(&document.scores).class == document.class;
        hits[document.class].add(right);
        effect.without.add(document.right_alone);
        effect.fixed += usize::from(right && !document.right_alone);
        effect.broken += usize::from(!right && document.right_alone);
    }
    let estimate =
        Estimate { classes: hits, unlabeled: (task.training.unlabeled > 0 && settled == 0).then_some(effect) };

    let Hits { right, total } = estimate.overall();
    let agreement = runs.accuracy_by_agreement(classes).filter(|_| settled == 0);
    let (guess, worth) = agreement.map_or((0.5 + 0.5 / classes as f64, 2.0), |guess| (guess, AGREEMENT_WORTH));
    let probes: Vec<_> = runs.probes.iter().flatten().collect();
    let probes_share = if agreement.is_some() { worth / (total as f64 + worth) } else { 0.0 };
    let accuracy = with_one_more_label((right as f64 + worth * guess) / (total as f64 + worth), total, classes);
    let calibrated = if held_out.is_empty() {
        blend.scaled(UNCHECKED_SCALE)
    } else {
        blend.calibrated(held_out, &probes, probes_share, accuracy)
    };

    let key = |row| fingerprint(memory.rows.row(row));
    let verdicts = fresh.iter().map(|document| (key(document.row), Some(calibrated.verdict(&document.scores))));
    task.seen.judge(verdicts.collect());
    task.training.estimate = Some(estimate);
    (calibrated, blend.weights)
}

/// A fold lacks some labels, which matters when a class has only two or three. This carries an accuracy over to the
/// full set, taking the odds of doing better than chance to grow almost in step with the labels in a class; more slowly
/// for a few classes, where a fit that looks good may just be lucky.
fn with_one_more_label(accuracy: f64, labels: usize, classes: usize) -> f64 {
    let (chance, each) = (1.0 / classes as f64, (labels as f64 / classes as f64).max(2.0));
    let (skill, growth) = (((accuracy - chance) / (1.0 - chance)).max(0.0), (each / (each - 1.0)).powf(1.0 - chance));
    chance + (1.0 - chance) * growth * skill / (1.0 + (growth - 1.0) * skill)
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
        let held_out = 12 * cross_fit::KEPT_SCORES.min(labeled * classes) + 150 * labeled;
        Self {
            shared: 3 * table + 8 * labeled_entries + 16 * entries + 48 * words + latent + held_out + before,
            run: 2 * table + 2 * Table::<f32>::bytes_for(rows, classes) + 4 * words + 16 * rows,
            table,
        }
    }
}
