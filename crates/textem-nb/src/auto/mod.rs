//! The default method. An SVM on words and latent directions starts a soft EM; both are cross-fitted, and the held-out
//! labels decide how they are blended and how sure the result is. `docs/methods-nb.md` has the equations.
//!
//! It is a stack: [`features`], [`components`], [`scorers`], their [`blend`], and the [`estimate`]. [`tuning`] has every
//! constant.

mod blend;
mod calibration;
mod clustering;
mod components;
mod copies;
mod cross_fit;
mod estimate;
mod examples;
mod familiarity;
mod features;
mod folds;
mod linear;
mod memory;
mod merge;
mod migration;
mod names;
mod needs;
mod pool;
mod scorers;
mod several;
mod shares;
mod start;
mod tuning;
mod weights;
mod wide;

use textem_corpus::Epoch;
use textem_math::Table;

pub(crate) use clustering::{cluster, starting_groups};
pub(crate) use components::Mixture;
pub(crate) use features::{Latent, Placed, Weighting, place};
pub(crate) use linear::{Linear, OnVectors};
pub(crate) use memory::{Memory, Tuning, VectorMemory};
pub(crate) use migration::OldExamples;
pub(crate) use names::spoken;
#[cfg(feature = "cluster")]
pub(crate) use scorers::soft_em::Refinement;
pub(crate) use scorers::soft_em::SoftModel;
pub(crate) use tuning::{ALL_SCORERS, WORD_SCORERS};
pub(crate) use weights::Weights;

use crate::Result;
use crate::training::Task;
use components::Gate;
use cross_fit::{CrossFit, Setup};
use estimate::Trial;
use examples::{Examples, Kind};
use linear::Scorers;
use names::Names;
use needs::Needs;
use pool::Pool;
use scorers::soft_em;
use start::Start;
use tuning::{ENOUGH_HELD_OUT, LAST_SPREAD, LATENT_PAIRS, LATENT_UP_TO};

pub(crate) fn fit(task: &mut Task<'_>, earlier: Option<(&Linear, &Memory)>) -> Result<(Linear, Memory, Vec<Epoch>)> {
    let (seed, job, sample) = (task.params.seed, task.job, pool::sample(task));
    let needs = Needs::of(task, earlier.map(|earlier| earlier.1), sample.len());
    let at_once = needs.runs_at_once(task)?;
    let earlier_share = 1.0 - task.corpus.len() as f64 / task.training.documents().max(task.corpus.len()) as f64;

    let mut memory = earlier.map_or(&Memory::empty(), |earlier| earlier.1).grown(task);
    let weighting = Weighting::new(task.training.documents(), &memory.frequencies);
    let mut examples = Examples::of(task)?;
    let has_labels = examples.len() > 0;
    if earlier.is_some() {
        let mut many = task.training.class_sizes.clone();
        let counted =
            task.targets.by_document().flat_map(|labels| if task.targets.several { labels } else { &labels[..1] });
        counted.for_each(|label| many[label.class] = many[label.class].saturating_sub(1));
        memory.retract(&examples, &weighting);
        if has_labels {
            memory.add_anchors(&mut examples, &many, &weighting, task)?;
        }
        if !task.targets.several {
            memory.fade(&many, task);
        }
    }
    let pool = Pool::new((&examples, &memory), task, &sample, &weighting)?;
    let originals = copies::originals(&pool, &weighting);
    if wide::suits(task, sample.len()) {
        let (linear, memory) = wide::fit(task, &pool, &weighting, &originals)?;
        return Ok((linear, memory, Vec::new()));
    }
    let wants_latent = has_labels && examples.len() <= LATENT_UP_TO;
    let wants_latent = wants_latent && !(task.targets.several && examples.len() * pool.classes > LATENT_PAIRS);
    let latent = if wants_latent { Latent::fit(&pool.rows, &weighting, seed, job)? } else { None };
    let placed = Placed::of(&pool, task)?;
    let names = placed.as_ref().map(|placed| Names::of(&pool, placed, task)).transpose()?;
    let vectors = placed.as_ref().zip(names.as_ref());
    if task.targets.several {
        let (pool, latent, weighting, originals) = (&pool, latent.as_ref(), &weighting, &originals);
        let (linear, memory) =
            several::Setup { pool, latent, vectors, weighting, originals, earlier_share, at_once }.fit(task)?;
        return Ok((linear, memory, Vec::new()));
    }

    let Start { usable, svm, mut mixture, matches_shares } = Start::of(&pool, latent.as_ref(), &originals, task)?;
    if let Some((linear, Memory { mixture: Some(earlier), .. })) = earlier {
        mixture = earlier.updated(&pool, linear.shares.len(), 1.0 - earlier_share);
    }
    let gate = Gate::of(&pool, mixture.as_ref());
    let folds = folds::folds((&examples, placed.as_ref()), &originals, pool.classes, ENOUGH_HELD_OUT, seed);
    let on_words =
        Setup { pool: &pool, latent: latent.as_ref(), vectors: None, gate: &gate, usable: &usable, seed, job };
    let setup = Setup { vectors: vectors.map(|(placed, names)| (placed, &names.weights)), ..on_words };
    let (mut runs, mut em) = CrossFit::run(setup, &svm, &folds, at_once)?;
    let matches_shares = matches_shares || memory.tuning.matches_shares;
    let earlier_tuning = Tuning { matches_shares, ..memory.tuning.clone() };
    if vectors.is_some() && earlier.is_none() {
        let (alone, _) = CrossFit::run(on_words, &svm, &folds, at_once)?;
        let blend = calibration::tune(&examples, alone.checks(), &earlier_tuning, earlier_share).blend;
        for (document, alone) in runs.held_out.iter_mut().zip(&alone.held_out) {
            document.right_alone = blend.verdict(&alone.scores).class == alone.class;
        }
    }

    let visible: Vec<usize> = usable.iter().copied().filter(|&row| examples.all[row].kind != Kind::Anchor).collect();
    let (mut history, mut sizes) = (Vec::new(), soft_em::fixed_sizes(&pool, &visible));
    let mut counts = None;
    if task.unlabeled > 0 {
        let is_sample = sample.len() < task.unlabeled;
        let fitted = soft_em::fit_corpus(
            task,
            (&pool, &visible),
            (em, mixture.as_ref()),
            &weighting,
            is_sample,
            needs.footprint(),
        )?;
        let (expected, more) = fitted.method.unlabeled;
        sizes.iter_mut().zip(more).for_each(|(size, more)| *size += more);
        (em, counts, history) = (fitted.method.model, Some(expected), fitted.history);
        let mut scores = Table::zeros(pool.rows.len(), pool.classes);
        em.score_pool(&pool, &mut scores);
        em.set_spread(LAST_SPREAD, (&pool, &gate), &scores, &visible);
    }
    em.add_to(&mut runs.em, runs.main_share);

    let (mut tuning, svm) =
        (calibration::tune(&examples, runs.checks(), &earlier_tuning, earlier_share), runs.svm.folded());
    let on_vectors = placed.as_ref().map(|placed| (placed, &runs.on_vectors[..]));
    let scorers =
        Scorers { tables: [&runs.em, &svm], vectors: on_vectors, weighting: &weighting, taught: &pool.taught };
    let trial = Trial { examples: &examples, held_out: &runs.held_out, originals: &originals };
    let finish = shares::Finish { task, pool: &pool, gate: &gate, trial: &trial, sizes: &sizes, earlier_share };
    let linear = finish.linear(&scorers, &mut tuning, earlier.map(|earlier| earlier.0));
    trial.record(task, &tuning.blend, &linear.shares, matches_shares || !pool.known_shares.is_empty());
    let svm = Weights::from(svm);
    tuning.typical = familiarity::typical(&svm, (&pool, &gate), None).or(tuning.typical);

    let (sums, boost) = (pool.sums(&visible), soft_em::boost(&pool, &visible, task.unlabeled as f64));
    let vectors = vectors.zip(runs.vector_sums).map(|((placed, names), sums)| {
        VectorMemory::of((&pool, &gate), placed, names.worth, sums, runs.on_vectors[1].clone())
    });
    memory = Memory { counts: counts.unwrap_or(memory.counts), sizes, svm, mixture, vectors, tuning, ..memory };
    memory.add_counts(&sums, boost);
    Ok((linear, memory, history))
}
