//! Latent Dirichlet allocation: finds what a collection of documents is about.
//!
//! ```
//! use textem_lda::{Corpus, Job, LdaParams, TextSettings};
//!
//! let pets = ["the cat chased a mouse", "a dog chased the cat", "my dog, my cat and a mouse"];
//! let weather = ["rain and wind today", "more wind, more snow", "snow today, then rain"];
//! let corpus = Corpus::from_texts([pets, weather].concat().repeat(3), &TextSettings::for_topics())?;
//! let model = LdaParams::new(2).check()?.fit(&corpus, &Job::default())?.model;
//!
//! let shares = model.infer_text("my cat caught a mouse");
//! let topic = usize::from(shares[1] > shares[0]);
//! assert!(model.top_words(3)[topic].contains(&"cat"));
//! # Ok::<(), textem_lda::Error>(())
//! ```

mod collapsed;
mod documents;
mod error;
mod eval;
mod exchange;
mod file;
mod fit;
mod infer;
mod model;
mod params;
mod ranking;
mod sweep;
mod vem;

pub use nalgebra;
pub use textem_corpus as corpus;
pub use textem_corpus::{Corpus, Document, Job, Lexicon, ReadOptions, Reader, Record, Row, TextSettings, WordGroup};

pub use documents::{Inferred, Typical, TypicalDocuments};
pub use error::{Error, Result};
pub use eval::{Coherence, EvalParams, Evaluation, Flaw, coherence};
pub use exchange::Export;
pub use fit::{LdaFit, expect_remote, merge_remote};
pub use infer::Inferrer;
pub use model::{LdaModel, Origin};
pub use params::{CheckedLdaParams, LdaParams, Method, VemParams};
pub use sweep::{Sweep, Trial};
