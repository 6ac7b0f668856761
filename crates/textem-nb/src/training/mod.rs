//! What a method is given, and what is kept of its training.

mod estimate;
mod novelty;
mod picks;
mod seen;
mod shares;
mod tag_counts;
mod tags;
mod targets;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use textem_corpus::{Corpus, Document, Job, Row};

pub use estimate::{Accuracy, Effect, Estimate, Hits};
pub(crate) use novelty::Novelty;
pub(crate) use picks::{RANDOM_EVERY, random_bound};
pub use seen::Verdict;
pub(crate) use seen::{Seen, Trace};
pub(crate) use shares::KnownShares;
pub use tag_counts::TagCounts;
pub use tags::Tagging;
pub(crate) use tags::{is_empty_list, split};
pub use targets::Targets;
pub(crate) use targets::{Label, Voices};

use crate::rows::fingerprint;
use crate::{NbParams, Result};

/// Documents are fetched so many at a time.
pub(crate) const FETCH: usize = 4096;

/// All that a method is given.
pub(crate) struct Task<'a> {
    pub params: NbParams,
    pub corpus: &'a Corpus,
    pub targets: Targets,
    pub seeds: Vec<(usize, Document)>,
    /// With an encoder, the text that describes each class that has a name or seed words.
    pub named: Vec<(usize, String)>,
    /// The counts of documents, those of earlier fits included.
    pub training: Training,
    /// The corpus's documents that have no label.
    pub unlabeled: usize,
    /// The labeled documents of earlier fits; the method adds the new ones.
    pub seen: Seen,
    /// The labels of earlier fits that have been replaced.
    pub corrected: usize,
    pub job: &'a Job,
}

/// What an earlier fit had of a labeled document.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Past {
    Nothing,
    Words,
    /// The same text in this other class, from which it must be taken out.
    Label(usize),
}

impl Task<'_> {
    /// Visits the labeled documents in order, and records that the fit has seen them.
    pub fn for_each_labeled(&mut self, mut visit: impl FnMut(Row<'_>, &[Label], Past)) -> Result<()> {
        let (mut traces, mut corrected, of_texts) = (Vec::new(), HashSet::new(), self.corpus.labels().are_of_texts());
        for groups in self.targets.by_document().collect::<Vec<_>>().chunks(FETCH) {
            let numbers: Vec<usize> = groups.iter().map(|labels| labels[0].document).collect();
            for ((document, checksum), labels) in self.corpus.select_with_checksums(&numbers)?.iter().zip(groups) {
                let (row, class) = (document.row(), labels[0].class);
                let earlier = self.seen.find(row, || Some(*checksum));
                let mut is_corrected = |old| {
                    of_texts
                        && !self.targets.several
                        && old != class
                        && self.seen.has_same(row, *checksum)
                        && corrected.insert(*checksum)
                };
                let past = match earlier.map(|trace| trace.given) {
                    None => Past::Nothing,
                    Some(Some(old)) if is_corrected(old) => Past::Label(old),
                    Some(_) => Past::Words,
                };
                if let Past::Label(old) = past {
                    self.training.class_sizes[old] = self.training.class_sizes[old].saturating_sub(1);
                }
                visit(row, labels, past);
                let earlier = earlier.unwrap_or_default();
                let support = earlier.support_for(class).unwrap_or_default();
                traces.push((
                    fingerprint(row),
                    *checksum,
                    Trace { given: (!self.targets.several).then_some(class), support, ..earlier },
                ));
            }
        }
        self.corrected += corrected.len();
        self.seen.add(self.corpus.vocabulary().len(), traces);
        Ok(())
    }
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
    /// Whether its first classes were found with no label.
    #[serde(default)]
    pub clustered: bool,
    /// The number of updates. Version 1 did not count them.
    #[serde(default)]
    pub updates: usize,
    /// If a document may have several labels.
    #[serde(default)]
    pub(crate) several: Option<Several>,
    #[serde(default)]
    pub(crate) known_shares: KnownShares,
    /// Version 1 did not measure it.
    #[serde(default)]
    pub(crate) novelty: Option<Novelty>,
}

/// What a model with several labels a document has seen of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Several {
    /// The labeled documents, and those of them that have no tag.
    pub documents: usize,
    pub untagged: usize,
    /// The probability from which a label is given.
    pub threshold: f64,
}

impl Training {
    /// The number of labeled documents.
    pub fn labeled(&self) -> usize {
        self.several.map_or_else(|| self.class_sizes.iter().sum(), |several| several.documents)
    }

    /// The number of all documents.
    pub fn documents(&self) -> usize {
        self.labeled() + self.unlabeled
    }
}
