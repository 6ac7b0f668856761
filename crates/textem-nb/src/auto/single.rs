//! One label a document: both scorers are cross-fitted, EM goes on over the corpus, and the held-out labels blend them.

use textem_corpus::Epoch;
use textem_math::Table;

use super::components::Gate;
use super::cross_fit::{self, CrossFit};
use super::estimate::Trial;
use super::examples::Kind;
use super::linear::{Linear, Scorers};
use super::memory::{Memory, Tuning, VectorMemory};
use super::scorers::soft_em;
use super::start::Start;
use super::tuning::{ENOUGH_HELD_OUT, LAST_SPREAD};
use super::weights::Weights;
use super::{Setup, calibration, familiarity, folds, shares};
use crate::Result;
use crate::training::Task;

/// `is_sample` if the pool lacks some of the unlabeled documents.
pub(super) fn fit(
    Setup { pool, latent, vectors, weighting, originals, earlier_share, at_once, footprint }: Setup<'_>,
    task: &mut Task<'_>,
    earlier: Option<(&Linear, &Memory)>,
    is_sample: bool,
) -> Result<(Linear, Memory, Vec<Epoch>)> {
    let (examples, placed, seed, job) = (pool.examples, vectors.map(|(placed, _)| placed), task.params.seed, task.job);
    let Start { usable, svm, mut mixture, matches_shares } = Start::of(pool, latent, originals, task)?;
    if let Some((linear, Memory { mixture: Some(earlier), .. })) = earlier {
        mixture = earlier.updated(pool, linear.shares.len(), 1.0 - earlier_share);
    }
    let gate = Gate::of(pool, mixture.as_ref());
    let folds = folds::folds((examples, placed), originals, pool.classes, ENOUGH_HELD_OUT, seed);
    let on_words = cross_fit::Setup { pool, latent, vectors: None, gate: &gate, usable: &usable, seed, job };
    let setup = cross_fit::Setup { vectors: vectors.map(|(placed, names)| (placed, &names.weights)), ..on_words };
    let (mut runs, mut em) = CrossFit::run(setup, &svm, &folds, at_once)?;
    let matches_shares = matches_shares || pool.memory.tuning.matches_shares;
    let earlier_tuning = Tuning { matches_shares, ..pool.memory.tuning.clone() };
    if vectors.is_some() && earlier.is_none() {
        let (alone, _) = CrossFit::run(on_words, &svm, &folds, at_once)?;
        let blend = calibration::tune(examples, alone.checks(), &earlier_tuning, earlier_share).blend;
        for (document, alone) in runs.held_out.iter_mut().zip(&alone.held_out) {
            document.right_alone = blend.verdict(&alone.scores).class == alone.class;
        }
    }

    let visible: Vec<usize> = usable.iter().copied().filter(|&row| examples.all[row].kind != Kind::Anchor).collect();
    let (mut history, mut sizes) = (Vec::new(), soft_em::fixed_sizes(pool, &visible));
    let mut counts = None;
    if task.unlabeled > 0 {
        let fitted =
            soft_em::fit_corpus(task, (pool, &visible), (em, mixture.as_ref()), weighting, is_sample, footprint)?;
        let (expected, more) = fitted.method.unlabeled;
        sizes.iter_mut().zip(more).for_each(|(size, more)| *size += more);
        (em, counts, history) = (fitted.method.model, Some(expected), fitted.history);
        let mut scores = Table::zeros(pool.rows.len(), pool.classes);
        em.score_pool(pool, &mut scores);
        em.set_spread(LAST_SPREAD, (pool, &gate), &scores, &visible);
    }
    em.add_to(&mut runs.em, runs.main_share);

    let (mut tuning, svm) =
        (calibration::tune(examples, runs.checks(), &earlier_tuning, earlier_share), runs.svm.folded());
    let on_vectors = placed.map(|placed| (placed, &runs.on_vectors[..]));
    let scorers = Scorers { tables: [&runs.em, &svm], vectors: on_vectors, weighting, taught: &pool.taught };
    let trial = Trial { examples, held_out: &runs.held_out, originals };
    let finish = shares::Finish { task, pool, gate: &gate, trial: &trial, sizes: &sizes, earlier_share };
    let linear = finish.linear(&scorers, &mut tuning, earlier.map(|earlier| earlier.0));
    trial.record(task, &tuning.blend, &linear.shares, matches_shares || !pool.known_shares.is_empty());
    let svm = Weights::from(svm);
    tuning.typical = familiarity::typical(&svm, (pool, &gate), None).or(tuning.typical);

    let (sums, boost) = (pool.sums(&visible), soft_em::boost(pool, &visible, task.unlabeled as f64));
    let vectors = vectors.zip(runs.vector_sums).map(|((placed, names), sums)| {
        VectorMemory::of((pool, &gate), placed, names.worth, sums, runs.on_vectors[1].clone())
    });
    let memory = pool.memory.clone();
    let mut memory = Memory { counts: counts.unwrap_or(memory.counts), sizes, svm, mixture, vectors, tuning, ..memory };
    memory.add_counts(&sums, boost);
    Ok((linear, memory, history))
}
