//! Texts to vectors, with a [sentence-transformers](https://sbert.net) model from the Hugging Face hub or a folder.
//!
//! ```no_run
//! use textem_embed::{Encoder, Options};
//!
//! let encoder = Encoder::open("sentence-transformers/all-MiniLM-L6-v2", &Options::default())?;
//! let vectors = encoder.encode(&["My card has not come.", "Where is my card?"])?;
//! assert_eq!(vectors.len(), 2 * encoder.identity().dimensions);
//! # Ok::<(), textem_embed::Error>(())
//! ```
//!
//! It runs BERT, DistilBERT, MPNet, RoBERTa and XLM-RoBERTa on this machine's processor, with 8-bit weights. Only a
//! model's name goes to the hub, and only while its files are missing from the Hugging Face cache.

mod config;
mod encoder;
mod error;
mod files;
mod hub;
mod network;
mod options;
mod pretrained;
mod store;
mod tokenizer;
mod weights;

pub use encoder::Encoder;
pub use error::Error;
pub use options::{Event, Options};
pub use pretrained::Pretrained;
pub use textem_corpus::Identity;
