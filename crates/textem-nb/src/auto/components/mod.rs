//! Components beside each class's own. With one to a class, EM spends the classes on whatever splits the corpus most.
//!
//! If a class is a [`catch_all`], the further components are all its own. Otherwise they are groups of text that no
//! label covers, and belong to no class. Their [`Mixture`] is fitted once, and is a [`Gate`] for the classes' EM.

mod catch_all;
pub(super) mod groups;
mod mixture;
mod tree;
mod uncovered;

use textem_corpus::Job;
use textem_math::Table;

pub(crate) use catch_all::CatchAll;
pub(crate) use groups::Directions;
pub(crate) use mixture::Mixture;
pub(crate) use tree::Tree;
pub(crate) use uncovered::Survey;

use super::pool::Pool;
use super::scorers::soft_em::{PoolEm, SoftModel};
use super::tuning::COMPONENTS;
use crate::Result;
use crate::training::KnownShares;

/// How much each row of the pool counts in the classes' EM, and how much of that is a catch-all's.
pub(crate) struct Gate {
    pub voices: Vec<f32>,
    pub rest: Vec<f32>,
    pub catch_all: Option<usize>,
}

impl Gate {
    pub fn of(pool: &Pool<'_>, mixture: Option<&Mixture>) -> Self {
        let (voices, rest) = match mixture {
            Some(mixture) => mixture.split_pool(pool),
            None => (pool.voices.clone(), vec![0.0; pool.rows.len()]),
        };
        Self { voices, rest, catch_all: mixture.and_then(|mixture| mixture.catch_all) }
    }

    /// What each row leaves to the classes that are no catch-all.
    pub fn inside(&self) -> Vec<f32> {
        self.voices.iter().zip(&self.rest).map(|(voice, rest)| voice - rest).collect()
    }
}

/// EM over the classes of the `visible` examples and further components, from first `scores` for all of them.
fn fit_components(pool: &Pool<'_>, visible: &[usize], scores: Table<f32>, job: &Job) -> Result<SoftModel> {
    let mut taught = pool.taught.clone();
    taught.resize(scores.columns(), true);
    let (gate, known_shares) = (&Gate::of(pool, None), &KnownShares::default());
    let em =
        PoolEm { pool, gate, visible, probes: &[], taught: &taught, known_shares, schedule: COMPONENTS, vectors: None };
    Ok(em.run(scores, job)?.model)
}
