//! Passes over documents that live on other machines. Texts never travel: only models, statistics and the counts
//! that a fit selects, all as bytes. Whoever implements [`Cluster`] does the scheduling.

use serde::{Deserialize, Serialize};
use textem_math::Real;

use super::{Method, Pass, States, Statistics};
use crate::corpus::Storage;
pub use crate::corpus::cluster::{count, merge_surveys, open, select, survey};
use crate::{Corpus, Error, Job, Result};

/// Workers that each hold a part of a corpus. Each method has them call a function of this module, whose result
/// depends on its arguments alone, so a lost one can be made again.
pub trait Cluster: Send + Sync {
    /// Runs [`survey`] on the texts of every part, and returns the [`merge_surveys`] of the results, in order.
    fn survey(&self, settings: Vec<u8>) -> Result<Vec<u8>>;

    /// Runs [`count`] on the texts of every part, and keeps the counts. Returns the total of empty documents.
    fn count(&self, plan: Vec<u8>) -> Result<usize>;

    /// Runs [`expect`] for the [`Method::NAME`] on every part, and returns the [`merge`] of their statistics.
    /// Each part's state starts empty in a fit's pass 0, and after that is the one that its last pass returned.
    fn expect(&self, name: &str, method: Vec<u8>, pass: usize) -> Result<Vec<u8>>;

    /// Runs [`select`] on each of these parts for the documents listed with it, and returns the results in order.
    fn select(&self, wanted: Vec<(usize, Vec<usize>)>) -> Result<Vec<Vec<u8>>>;
}

/// A worker's share of a pass: returns the statistics of `part`, and its next state.
pub fn expect<M: Method>(method: &[u8], part: &Corpus, state: &[u8]) -> Result<(Vec<u8>, Vec<u8>)> {
    let method: M = decode(method)?;
    let Storage::Local(batches) = &part.storage else { return Err(Error::Remote("a part must be local".into())) };
    let mut states = States::<M::Real>::zeros(part.len(), method.state_width(), usize::MAX)?;
    match bytemuck::cast_slice_mut::<_, u8>(&mut states.memory) {
        memory if memory.len() == state.len() => memory.copy_from_slice(state),
        _ if state.is_empty() => {}
        _ => return Err(Error::Remote("a worker was sent the state of another part".into())),
    }
    let mut pass = Pass::new(rayon::current_num_threads(), usize::MAX);
    let parts = pass.run(&method, batches, &mut states, &Job::default())?;
    let (total, others) = parts.split_first_mut().expect("there is at least one thread");
    others.iter_mut().for_each(|other| total.merge(other));
    let statistics = encode(total);
    pass.put_back(&mut states)?;
    Ok((statistics, bytemuck::cast_slice(&states.memory).to_vec()))
}

/// Adds up the statistics that [`expect`] returned for several parts.
pub fn merge<T: Real>(parts: &[&[u8]]) -> Result<Vec<u8>> {
    let (first, others) = parts.split_first().ok_or_else(|| Error::Remote("there are no parts".into()))?;
    let mut total: Statistics<T> = decode(first)?;
    for other in others {
        total.merge(&mut decode(other)?);
    }
    Ok(encode(&total))
}

pub(super) fn pass<M: Method>(cluster: &dyn Cluster, method: &mut M, pass: usize) -> Result<Statistics<M::Real>> {
    // With no state every pass is a first one, so the cluster need not be able to repeat the earlier ones.
    let pass = if method.state_width() == 0 { 0 } else { pass };
    decode(&cluster.expect(M::NAME, method.for_workers(encode), pass)?)
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data serializes")
}

pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    postcard::from_bytes(bytes)
        .map_err(|_| Error::Remote("a message cannot be read; install the same textem on every worker".into()))
}
