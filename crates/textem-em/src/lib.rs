//! The one shape of EM. A [`Method`] is two functions over additive [`Statistics`]:
//!
//! ```text
//! expect(model, batch, &mut batch_state) -> Statistics
//! merge(Statistics, Statistics)          -> Statistics
//! maximize(model, Statistics)            -> model
//! ```
//!
//! [`fit`] calls them over threads, scratch files or a cluster. Statistics are integers, so the result is
//! the same in every case, as long as `expect` treats each document on its own.

#[cfg_attr(not(feature = "disk"), path = "no_checkpoint.rs")]
mod checkpoint;
mod drawn;
mod pass;
#[cfg(feature = "cluster")]
pub mod remote;
mod states;
mod statistics;

use std::time::Instant;

use serde::Serialize;
use serde::de::DeserializeOwned;
use textem_math::{Real, Sample};

pub use states::States;
pub use statistics::{Shape, Statistics, Totals};
pub use textem_corpus::internal::Batch;

use checkpoint::Checkpoint;
use pass::Pass;
use textem_corpus::internal::Storage;
use textem_corpus::{Corpus, Epoch, Job, Progress, Result};

/// A model in the course of its fit. Its serialized form is all that a checkpoint or a remote worker gets.
pub trait Method: Serialize + DeserializeOwned + Send + Sync {
    /// Tells a remote worker which method it was sent.
    const NAME: &'static str;
    /// The precision of the statistics and of the documents' state.
    type Real: Real;

    /// The size of the next pass's statistics.
    fn shape(&self) -> Shape;

    /// The values that each document keeps from one pass to the next, the same for the whole fit. They start as zeros.
    fn state_width(&self) -> usize {
        0
    }

    /// The documents that the next pass takes in. Only a method that starts on a sample may use one later.
    fn sample(&self) -> Sample {
        Sample::ALL
    }

    /// Lends the method to `send`, without what only [`Method::maximize`] reads, which need not travel to workers.
    fn for_workers<T>(&mut self, send: impl FnOnce(&Self) -> T) -> T {
        send(self)
    }

    /// Adds a batch to the statistics.
    fn expect(&self, batch: Batch<'_>, state: &mut [Self::Real], statistics: &mut Statistics<Self::Real>);

    /// Updates the model from a whole pass. It must drain [`Totals::words`], which the next pass reuses.
    fn maximize(&mut self, totals: Totals<'_, Self::Real>) -> Epoch;
}

/// The memory that a method needs, whatever the number of documents.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    /// The model, and all else that the caller holds meanwhile.
    pub model: usize,
    /// One thread's statistics, at their largest.
    pub statistics: usize,
}

/// What [`fit`] ends with.
pub struct Fitted<M: Method> {
    /// The method after its last epoch.
    pub method: M,
    /// Every epoch, in order.
    pub history: Vec<Epoch>,
    /// The documents' final state. It is empty if they are remote.
    pub states: States<M::Real>,
}

/// Runs epochs until one is the last. A job that cannot fit is refused before `start` builds the method.
pub fn fit<M: Method, E: From<textem_corpus::Error>>(
    corpus: &Corpus,
    job: &Job,
    footprint: Footprint,
    start: impl FnOnce() -> Result<M, E>,
) -> Result<Fitted<M>, E> {
    let (threads, room) = plan(corpus, job, footprint)?;
    let method = start()?;
    let local = if matches!(corpus.storage(), Storage::Local(_)) { corpus.len() } else { 0 };
    let for_samples = if method.sample().is_all() { 0 } else { room / 2 };
    let states = States::zeros(local, method.state_width(), room - for_samples)?;
    let mut fitted = Fitted { method, history: Vec::new(), states };
    let mut checkpoint = None;
    if let (Some(file), Storage::Local(_)) = (job.checkpoint_file(), corpus.storage()) {
        let saved = checkpoint.insert(Checkpoint::new(file, corpus, &fitted.method)?);
        fitted = saved.resume(fitted)?;
        if !fitted.history.is_empty() {
            job.report(Progress::Resumed(fitted.history.len()))?;
        }
    }
    let mut pass = Pass::new(threads, for_samples);
    loop {
        let Fitted { method, history, states } = &mut fitted;
        let parts = match corpus.storage() {
            Storage::Local(batches) => pass.run(method, batches, states, job)?,
            #[cfg(feature = "cluster")]
            Storage::Remote(parts) => &mut [remote::pass(&**parts, method, history.len())?],
            #[cfg(not(feature = "cluster"))]
            Storage::Remote(_) => {
                Err(textem_corpus::Error::MissingFeature { job: "a fit on a cluster", feature: "cluster" })?
            }
        };
        let epoch = Epoch { number: history.len() + 1, ..method.maximize(Totals::of(parts)) };
        history.push(epoch.clone());
        if epoch.last {
            pass.put_back(states)?;
        } else if let Some(checkpoint) = checkpoint.as_mut().filter(|checkpoint| checkpoint.is_due()) {
            let started = Instant::now();
            pass.put_back(states)?;
            checkpoint.save(&fitted, started)?;
        }
        job.report(Progress::Epoch(&epoch))?;
        if epoch.last {
            return Ok(fitted);
        }
    }
}

/// Shares out memory: first the model, then statistics for as many threads as fit, then the counts.
/// Returns the threads, and the room left for the documents' state.
fn plan(corpus: &Corpus, job: &Job, footprint: Footprint) -> Result<(usize, usize)> {
    let least = footprint.model.saturating_add(footprint.statistics).saturating_add(corpus.profile_bytes());
    let spare = job.room_after(least)?;
    let threads = rayon::current_num_threads().min(1 + spare / footprint.statistics.max(1));
    Ok((threads, corpus.make_room(footprint.model + threads * footprint.statistics, job)?))
}
