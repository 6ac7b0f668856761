//! What a method is given, and what is kept of its training.

mod estimate;
mod seen;
mod targets;

use serde::{Deserialize, Serialize};
use textem_corpus::{Corpus, Document, Job};

pub use estimate::{Effect, Estimate, Hits};
pub(crate) use seen::Seen;
pub use seen::Verdict;

pub use targets::Targets;
pub(crate) use targets::{DocumentSet, FETCH};

use crate::NbParams;

/// All that a method is given.
pub(crate) struct Task<'a> {
    pub params: NbParams,
    pub corpus: &'a Corpus,
    pub targets: Targets,
    pub seeds: Vec<(usize, Document)>,
    /// The counts of documents, those of earlier fits included.
    pub training: Training,
    /// The corpus's documents that have no label.
    pub unlabeled: usize,
    /// The labeled documents of earlier fits; the method adds the new ones.
    pub seen: Seen,
    pub job: &'a Job,
}

/// What a model learned from, over its fit and all updates.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Training {
    /// The number of labeled documents in each class.
    pub class_sizes: Vec<usize>,
    /// The number of unlabeled documents that were used.
    pub unlabeled: usize,
    /// How well it does on labels that were hidden from it. Only [`Method::Auto`](crate::Method::Auto) measures this.
    pub estimate: Option<Estimate>,
}

impl Training {
    /// The number of labeled documents.
    pub fn labeled(&self) -> usize {
        self.class_sizes.iter().sum()
    }
}
