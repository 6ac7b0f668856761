//! What the scorers see of a document: its weighted words, and its place along latent directions.

mod latent;
mod words;

pub(crate) use latent::Latent;
pub(crate) use words::Weighting;
