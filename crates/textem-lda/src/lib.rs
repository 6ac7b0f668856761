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
#[cfg(feature = "read")]
mod exchange;
mod file;
mod fit;
mod infer;
mod model;
mod outcome;
mod params;
mod ranking;
#[cfg(feature = "cluster")]
#[doc(hidden)]
pub mod remote;
mod sweep;
mod top_words;
mod vem;

pub use nalgebra;
pub use textem_corpus::{Boilerplate, Corpus, Document, Job, Lexicon, Record, Row, TextSettings, WordGroup, WordRules};
#[cfg(feature = "read")]
pub use textem_read::{ReadOptions, Reader};

pub use documents::{Inferred, Typical, TypicalDocuments};
pub use error::{DataError, Error, Result};
pub use eval::{Coherence, EvalParams, Evaluation, Flaw, coherence};
#[cfg(feature = "read")]
pub use exchange::Export;
pub use fit::LdaFit;
pub use infer::Inferrer;
pub use model::{LdaModel, Origin};
pub use params::{CheckedLdaParams, CollapsedParams, LdaParams, Method, VemParams};
pub use sweep::{Sweep, Trial};

/// The types of documents and counts, and with the `read` feature, of the readers.
pub mod corpus {
    pub use textem_corpus::*;
    #[cfg(feature = "read")]
    pub use textem_read::*;

    /// Hides the one of `textem_corpus`.
    #[allow(hidden_glob_reexports)]
    mod internal {}
}
