//! What a fit settles once, with no label hidden: the names that count, and any further components.

use super::components::{CatchAll, Directions, Mixture, Survey};
use super::examples::Kind;
use super::features::Latent;
use super::names;
use super::pool::Pool;
use super::scorers::svm::{Inputs, Svm};
use super::tuning::FEWEST_TO_GROUP;
use crate::Result;
use crate::training::Task;

pub(super) struct Start<'a> {
    /// The examples that count, ascending.
    pub usable: Vec<usize>,
    /// Fitted on those.
    pub svm: Svm<'a>,
    pub mixture: Option<Mixture>,
    /// Whether a catch-all has too few of the labels for its share.
    pub matches_shares: bool,
}

impl<'a> Start<'a> {
    pub fn of(pool: &'a Pool<'a>, latent: Option<&'a Latent>, originals: &[usize], task: &Task<'_>) -> Result<Self> {
        let (seed, job) = (task.params.seed, task.job);
        let mut labeled = pool.examples.rows_where(Kind::is_label);
        labeled.retain(|&row| originals[row] == row && !pool.rows.get(row).0.is_empty());
        // An update lacks the earlier labels, and seed words lie in no group.
        let groups = task.training.updates == 0 && task.seeds.is_empty() && pool.unlabeled().len() >= FEWEST_TO_GROUP;
        let directions = latent.filter(|_| groups).map(|latent| Directions::of(pool, latent, usize::MAX));
        let catch_all = directions.as_ref().and_then(|directions| CatchAll::find(pool, directions, &labeled));

        let mut usable = pool.examples.rows_where(|kind| kind != Kind::Name);
        let survey =
            || directions.as_ref().filter(|_| catch_all.is_none()).map(|found| Survey::of(pool, found, seed, job));
        let (svm, survey) = rayon::join(|| Svm::fit(pool, Inputs::Words(latent), &usable, seed, job), survey);
        let (mut svm, survey) = (svm?, survey.transpose()?);
        let mixture = match (&catch_all, &directions, survey) {
            (Some(class), Some(directions), _) => {
                Some(class.mixture((pool, directions), (&labeled, &usable), seed, job)?)
            }
            (_, _, Some(survey)) => survey.mixture(pool, (&labeled, &usable), &svm.score_pool(), job)?,
            _ => None,
        };
        let names = names::borne_out(pool, &svm);
        if !names.is_empty() {
            usable.extend(names);
            usable.sort_unstable();
            svm = Svm::fit(pool, Inputs::Words(latent), &usable, seed, job)?;
        }
        Ok(Self { usable, svm, mixture, matches_shares: catch_all.is_some_and(|class| class.is_undersampled) })
    }
}
