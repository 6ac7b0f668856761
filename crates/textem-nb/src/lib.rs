//! Naive Bayes classifiers that learn from a few labeled documents and many unlabeled ones.
//!
//! [`NbParams`] holds the settings, and fits a [`NaiveBayes`] on a [`Corpus`]. The model predicts, explains, evaluates
//! itself and takes updates. A [`Suggester`] picks the documents to label next.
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
mod error;
mod estimate;
mod evaluation;
mod fit;
mod model;
mod params;
mod remote;
mod rows;
mod suggest;
mod targets;
mod textbook;

pub use error::{Error, Result};
pub use estimate::{Effect, Estimate, Hits};
pub use evaluation::{Bin, ClassScores, Coverage, Doubt, Evaluation};
pub use fit::Fit;
pub use model::{Explanation, NaiveBayes, Prediction, Training, Verdict, WordWeight};
pub use params::{CheckedNbParams, Method, NbParams};
#[doc(hidden)]
pub use remote::{expect_remote, merge_remote};
pub use suggest::Suggester;
pub use targets::Targets;
pub use textem_corpus::{
    self as corpus, Cell, Corpus, Document, Job, Lexicon, ReadOptions, Reader, Record, Row, TextSettings, Vocabulary,
    WordGroup,
};
