//! Naive Bayes classifiers that learn from a few labeled documents and many unlabeled ones.
//!
//! [`NbParams`] holds the settings, and fits a [`NaiveBayes`] on a [`Corpus`]. The model predicts, explains, evaluates
//! itself and takes updates. A [`Suggester`] picks the documents to label next, and [`ClusterParams`] finds classes
//! where there is no label yet.
//!
//! ```
//! use textem_nb::{Corpus, Job, Method, NaiveBayes, NbParams, Record};
//!
//! let records = [
//!     Record::new("the invoice was charged twice").with_label("billing"),
//!     Record::new("the app crashes on start").with_label("bug"),
//!     Record::new("refund the invoice please"),
//!     Record::new("crashes and freezes on login"),
//! ];
//! let corpus = Corpus::from_records(records, &Method::Auto.text_settings())?;
//! let model = NbParams::default().check()?.fit(&corpus, &Job::default())?.model;
//!
//! // No labeled document has this word.
//! let prediction = model.predict_text("Refund?");
//! assert_eq!(model.classes()[prediction.class()].text(), "billing");
//! assert_eq!(NaiveBayes::from_bytes(&model.to_bytes())?.predict_text("Refund?"), prediction);
//! # Ok::<(), textem_nb::Error>(())
//! ```

mod auto;
mod clusters;
mod error;
mod evaluation;
mod fit;
#[cfg(feature = "read")]
pub mod labeling;
mod model;
mod params;
mod prevalence;
#[cfg(feature = "cluster")]
#[doc(hidden)]
pub mod remote;
mod reservoir;
mod rows;
mod suggest;
mod textbook;
mod training;
mod typos;

pub use clusters::{ClusterParams, Clusters};
pub use error::{Error, LabelError, ModelError, Result};
pub use evaluation::{Bin, ClassScores, Coverage, Doubt, Evaluation, Judged};
pub use fit::Fit;
pub use model::{Explanation, NaiveBayes, Prediction, UNFAMILIAR, Uncovered, WordWeight};
pub use params::{BayesParams, CheckedNbParams, EmParams, Method, NbParams};
pub use prevalence::{Checks, Corrected, Correction, Count, Evidence};
pub use suggest::Suggester;
pub use textem_corpus::{
    Boilerplate, Cell, Corpus, Document, Embed, Identity, Job, Lexicon, Record, Row, TextSettings, Vectors, Vocabulary,
    WordGroup, WordRules,
};
#[cfg(feature = "encoder")]
pub use textem_embed::Pretrained;
#[cfg(feature = "read")]
pub use textem_read::{ReadOptions, Reader};
pub use training::{Accuracy, Effect, Estimate, Hits, TagCounts, Tagging, Targets, Training, Verdict};

/// The types of documents and counts, and with the `read` feature, of the readers.
pub mod corpus {
    pub use textem_corpus::*;
    #[cfg(feature = "read")]
    pub use textem_read::*;

    /// Hides the one of `textem_corpus`.
    #[allow(hidden_glob_reexports)]
    mod internal {}
}
