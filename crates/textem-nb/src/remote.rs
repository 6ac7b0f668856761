//! A cluster worker's side of this crate's passes. Each function returns `None` for a method of another crate.

use textem_corpus::{Corpus, Result};
use textem_em::{Method, remote};

use crate::auto::Refinement;
use crate::textbook::Em;

/// Runs [`remote::expect`] for the method with this name.
pub fn expect(name: &str, method: &[u8], part: &Corpus, state: &[u8]) -> Option<Result<(Vec<u8>, Vec<u8>)>> {
    match name {
        Em::NAME => Some(remote::expect::<Em>(method, part, state)),
        Refinement::NAME => Some(remote::expect::<Refinement>(method, part, state)),
        _ => None,
    }
}

/// Runs [`remote::merge`] for the method with this name.
pub fn merge(name: &str, parts: &[&[u8]]) -> Option<Result<Vec<u8>>> {
    match name {
        Em::NAME => Some(remote::merge::<<Em as Method>::Real>(parts)),
        Refinement::NAME => Some(remote::merge::<<Refinement as Method>::Real>(parts)),
        _ => None,
    }
}
