//! A cluster worker's side of this crate's passes. Each function returns `None` for a method of another crate.

use textem_corpus::Corpus;
use textem_em::{Method as _, remote};

use crate::collapsed::Collapsed;
use crate::vem::Vem;

/// A cluster worker's share of a pass, if `name` is one of this crate's methods. See [`remote::expect`].
pub fn expect(
    name: &str,
    method: &[u8],
    part: &Corpus,
    state: &[u8],
) -> Option<textem_corpus::Result<(Vec<u8>, Vec<u8>)>> {
    match name {
        Collapsed::NAME => Some(remote::expect::<Collapsed>(method, part, state)),
        Vem::<f32>::NAME => Some(remote::expect::<Vem<f32>>(method, part, state)),
        Vem::<f64>::NAME => Some(remote::expect::<Vem<f64>>(method, part, state)),
        _ => None,
    }
}

/// Adds up workers' statistics, if `name` is one of this crate's methods. See [`remote::merge`].
pub fn merge(name: &str, parts: &[&[u8]]) -> Option<textem_corpus::Result<Vec<u8>>> {
    match name {
        Collapsed::NAME | Vem::<f32>::NAME => Some(remote::merge::<f32>(parts)),
        Vem::<f64>::NAME => Some(remote::merge::<f64>(parts)),
        _ => None,
    }
}
