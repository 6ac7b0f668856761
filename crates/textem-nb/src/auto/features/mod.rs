//! What the scorers see of a document: its weighted words, its place along latent directions, and its vector.

mod latent;
mod vectors;
mod words;

pub(crate) use latent::Latent;
pub(crate) use vectors::{Placed, place};
pub(crate) use words::Weighting;
