//! The default method. An SVM on words and latent directions starts a soft EM; both are cross-fitted, and the held-out
//! labels decide how they are blended and how sure the result is. `docs/methods-nb.md` has the equations.
//!
//! It is a stack: [`features`], [`components`], [`scorers`], their [`blend`], and the [`estimate`]. [`single`],
//! [`several`] and [`wide`] run it for one label a document, for several, and for very many classes. [`tuning`] has every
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
mod single;
mod start;
mod tuning;
mod weights;
mod wide;

use textem_corpus::Epoch;
use textem_em::Footprint;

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
use examples::Examples;
use names::Names;
use needs::Needs;
use pool::Pool;
use tuning::{LATENT_PAIRS, LATENT_UP_TO};

/// The documents in memory, and their features.
struct Setup<'a> {
    pool: &'a Pool<'a>,
    latent: Option<&'a Latent>,
    vectors: Option<(&'a Placed, &'a Names)>,
    weighting: &'a Weighting,
    /// For each example, the row that it is a copy of.
    originals: &'a [usize],
    /// The share of the documents that came before this fit.
    earlier_share: f64,
    /// The runs that fit in memory side by side, and what a pass over the corpus needs.
    at_once: usize,
    footprint: Footprint,
}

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
    let (pool, latent, weighting, originals) = (&pool, latent.as_ref(), &weighting, &originals[..]);
    let setup =
        Setup { pool, latent, vectors, weighting, originals, earlier_share, at_once, footprint: needs.footprint() };
    match task.targets.several {
        true => setup.fit_several(task).map(|(linear, memory)| (linear, memory, Vec::new())),
        false => single::fit(setup, task, earlier, sample.len() < task.unlabeled),
    }
}
