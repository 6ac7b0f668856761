//! Passes over documents that live on other machines. Texts never travel: only models, statistics and the counts
//! that a fit selects, all as bytes.

use textem_math::Real;

use crate::{Method, Pass, States, Statistics};
use textem_corpus::internal::cluster::{decode, encode};
use textem_corpus::internal::{Remote, Storage};
use textem_corpus::{Corpus, Error, Job, Result};

/// A worker's share of a pass: returns the statistics of `part`, and its next state.
pub fn expect<M: Method>(method: &[u8], part: &Corpus, state: &[u8]) -> Result<(Vec<u8>, Vec<u8>)> {
    let method: M = decode(method)?;
    let Storage::Local(batches) = part.storage() else { return Err(Error::Remote("a part must be local".into())) };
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

pub(crate) fn pass<M: Method>(parts: &dyn Remote, method: &mut M, pass: usize) -> Result<Statistics<M::Real>> {
    // With no state every pass is a first one, so the cluster need not be able to repeat the earlier ones.
    let pass = if method.state_width() == 0 { 0 } else { pass };
    decode(&parts.pass(M::NAME, method.for_workers(encode), pass)?)
}
