//! The documents that the default method holds in memory: all labeled ones, and a bounded sample of the rest.

use std::collections::HashSet;

use textem_corpus::{Corpus, Document, Row};
use textem_math::{Rows, draw};

use super::features::Weighting;
use super::memory::Memory;
use crate::Result;
use crate::auto::tuning::{SAMPLE, SAMPLE_ENTRIES, SAMPLE_PER_CLASS};
use crate::rows::{document, fingerprint};
use crate::training::{FETCH, Task};

/// The mean number of different words in a document.
pub(crate) fn mean_entries(corpus: &Corpus) -> usize {
    corpus
        .document_frequencies()
        .iter()
        .map(|&documents| documents as usize)
        .sum::<usize>()
        .div_ceil(corpus.len())
        .max(1)
}

/// The numbers of the unlabeled documents in the sample, ascending.
pub(crate) fn sample(task: &Task<'_>) -> Vec<usize> {
    let wanted = SAMPLE.max(SAMPLE_PER_CLASS * task.targets.classes.len());
    let (wanted, labeled) =
        (wanted.min(SAMPLE_ENTRIES.div_ceil(mean_entries(task.corpus))), task.targets.labeled_set());
    let mut sample =
        draw((0..task.corpus.len()).filter(|&document| !labeled.contains(document)), wanted, task.params.seed);
    sample.sort_unstable();
    sample
}

/// Weighted documents: the examples, and then the sample.
pub(crate) struct Pool<'a> {
    pub memory: &'a Memory,
    pub classes: usize,
    pub rows: Rows,
    pub by_word: Rows,
    /// Each row's sum.
    pub lengths: Vec<f32>,
    /// Whether each class has any example.
    pub taught: Vec<bool>,
}

impl<'a> Pool<'a> {
    pub fn new(memory: &'a Memory, corpus: &Corpus, sample: &[usize], weighting: &Weighting) -> Result<Self> {
        let mut rows = Rows::with_capacity(memory.rows.entries() + sample.len() * mean_entries(corpus));
        let (mut lengths, mut values) = (Vec::new(), Vec::new());
        let mut add = |row: Row<'_>| {
            weighting.weigh(row, &mut values);
            lengths.push(values.iter().sum());
            rows.push(row.ids.iter().copied().zip(values.iter().copied()));
        };
        (0..memory.rows.len()).for_each(|row| add(document(&memory.rows, row)));
        // An unlabeled copy of a labeled document would teach EM that document while it is hidden.
        let labeled: HashSet<u64> =
            (0..memory.rows.len()).map(|row| fingerprint(document(&memory.rows, row))).collect();
        for documents in sample.chunks(FETCH) {
            // In order of length, the processor can predict where each document's loop ends.
            let mut documents = corpus.select(documents)?;
            documents.sort_by_key(|document| document.row().ids.len());
            let rows = documents.iter().map(Document::row);
            rows.filter(|&row| !row.is_empty() && !labeled.contains(&fingerprint(row))).for_each(&mut add);
        }
        let classes = memory.unlabeled_sizes.len();
        let mut taught = vec![false; classes];
        memory.examples.iter().for_each(|example| taught[example.class] = true);
        Ok(Self { memory, classes, by_word: rows.transposed(weighting.0.len()), rows, lengths, taught })
    }

    pub fn words(&self) -> usize {
        self.by_word.len()
    }

    /// The rows of the sample.
    pub fn unlabeled(&self) -> std::ops::Range<usize> {
        self.memory.examples.len()..self.rows.len()
    }
}
