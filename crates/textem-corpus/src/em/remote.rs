//! Passes over documents that live on other machines. Only models and statistics travel, as bytes; whoever
//! implements [`Cluster`] does the scheduling.

use serde::Serialize;
use serde::de::DeserializeOwned;
use textem_math::Real;

use super::{Method, Pass, States, Statistics};
use crate::corpus::Storage;
use crate::{Corpus, Document, Error, Job, Result};

/// Workers that each hold a part of a corpus.
pub trait Cluster: Send + Sync {
    /// Runs [`expect`] for the [`Method::NAME`] on every part, and returns the [`merge`] of their statistics.
    /// Each part's state starts empty in a fit's pass 0, and after that is the one that its last pass returned.
    fn expect(&self, name: &str, method: Vec<u8>, pass: usize) -> Result<Vec<u8>>;

    /// The documents with these numbers, in the order asked for.
    fn select(&self, documents: &[usize]) -> Result<Vec<Document>>;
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
    let statistics =
        encode(Pass::new(rayon::current_num_threads()).run(&method, batches, &mut states, &Job::default())?);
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

pub(super) fn pass<M: Method>(cluster: &dyn Cluster, method: &M, pass: usize) -> Result<Statistics<M::Real>> {
    decode(&cluster.expect(M::NAME, encode(method), pass)?)
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data serializes")
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes)
        .map_err(|_| Error::Remote("a message cannot be read; install the same textem on every worker".into()))
}
