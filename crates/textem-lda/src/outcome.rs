//! What a method ends with. A model is made from it.

use textem_corpus::Epoch;
use textem_em::States;
use textem_math::{Real, Table};

use crate::Result;

/// Hands each document's γ to its argument, in order.
pub(crate) type ForEachGamma = Box<dyn Fn(&mut dyn FnMut(&[f64])) -> Result<()> + Send + Sync>;

pub(crate) struct Outcome {
    /// N_wk, one row a word.
    pub counts: Table<f32>,
    pub alpha: Vec<f64>,
    pub eta: f64,
    /// The ids of the seed words of the first topics.
    pub seeds: Vec<Vec<u32>>,
    pub history: Vec<Epoch>,
    pub for_each_gamma: ForEachGamma,
    pub warnings: Vec<String>,
}

/// `gamma` turns a document's state into its γ.
pub(crate) fn for_each_gamma<T: Real>(
    states: States<T>,
    gamma: impl Fn(&[T]) -> Vec<f64> + Send + Sync + 'static,
) -> ForEachGamma {
    Box::new(move |visit| Ok(states.for_each(|state| visit(&gamma(state)))?))
}
