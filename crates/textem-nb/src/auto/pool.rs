//! The documents that the default method holds in memory: all labeled ones, and a bounded sample of the rest.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use textem_corpus::{Corpus, Document, Row};
use textem_math::draw;

use super::linear::Weighting;
use crate::Result;
use crate::fit::Task;
use crate::rows::{Rows, fingerprint};
use crate::targets::FETCH;

/// The sample has this many documents, or this many for each class, if they have no more than this many entries.
const SAMPLE: usize = 20_000;
const SAMPLE_PER_CLASS: usize = 100;
const SAMPLE_ENTRIES: usize = 3_000_000;

/// One label of a document, or a class's seed words. It is stored as a list, since there may be many.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "(usize, f32, u8)", into = "(usize, f32, u8)")]
pub(crate) struct Example {
    pub class: usize,
    pub weight: f32,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    /// A document's heaviest label, which its verdict is held against.
    Label,
    /// Another of its labels.
    Minor,
    /// Seed words, which are never hidden.
    Words,
}

impl From<(usize, f32, u8)> for Example {
    fn from((class, weight, kind): (usize, f32, u8)) -> Self {
        Self { class, weight, kind: [Kind::Label, Kind::Minor, Kind::Words][usize::from(kind.min(2))] }
    }
}

impl From<Example> for (usize, f32, u8) {
    fn from(example: Example) -> Self {
        (example.class, example.weight, example.kind as u8)
    }
}

/// What a model keeps for an update.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Memory {
    pub examples: Vec<Example>,
    /// The word counts of each example.
    pub rows: Rows,
    /// For each word, the number of documents that had it.
    pub frequencies: Vec<u32>,
    /// For each word, its expected weight in each class, over the unlabeled documents.
    pub unlabeled: Rows,
    /// The expected number of those documents in each class.
    pub unlabeled_sizes: Vec<f64>,
    /// The weights of EM and of the ridge in the last fit.
    pub blend: Option<[f64; 2]>,
}

impl Memory {
    /// Takes in a task's labeled documents, seed words and document frequencies.
    pub fn with(mut self, task: &mut Task<'_>) -> Result<Self> {
        let (frequencies, before) = (task.corpus.document_frequencies(), self.examples.len());
        self.frequencies.resize(frequencies.len(), 0);
        self.frequencies.iter_mut().zip(frequencies).for_each(|(sum, &more)| *sum = sum.saturating_add(more));
        (self.unlabeled.len()..frequencies.len()).for_each(|_| self.unlabeled.push([]));
        self.unlabeled_sizes.resize(task.targets.classes.len(), 0.0);
        task.targets.for_each_labeled(task.corpus, &mut task.seen, |row, labels| {
            for (place, label) in labels.iter().enumerate().filter(|(_, label)| label.weight as f32 > 0.0) {
                let kind = if place == 0 { Kind::Label } else { Kind::Minor };
                self.examples.push(Example { class: label.class, weight: label.weight as f32, kind });
                self.rows.push(row.iter());
            }
        })?;
        for (class, document) in &task.seeds {
            self.examples.push(Example { class: *class, weight: 1.0, kind: Kind::Words });
            self.rows.push(document.row().iter());
        }
        self.fade(before, task.unlabeled);
        Ok(self)
    }

    /// The expected counts were made with only the first so many `examples`, and would hold a fit to what those taught.
    /// They fade as labels are added, as far as there are `new` unlabeled documents to take their place.
    fn fade(&mut self, examples: usize, new: usize) {
        let outdated = 1.0 - (examples as f64 / self.examples.len().max(1) as f64).powi(3);
        let replaced = (new as f64 / self.unlabeled_sizes.iter().sum::<f64>().max(1.0)).min(1.0);
        let kept = 1.0 - outdated * replaced;
        self.unlabeled.scale(kept as f32);
        self.unlabeled_sizes.iter_mut().for_each(|size| *size *= kept);
    }
}

/// The mean number of different words in a document.
pub(super) fn mean_entries(corpus: &Corpus) -> usize {
    corpus
        .document_frequencies()
        .iter()
        .map(|&documents| documents as usize)
        .sum::<usize>()
        .div_ceil(corpus.len())
        .max(1)
}

/// The numbers of the unlabeled documents in the sample, ascending.
pub(super) fn sample(task: &Task<'_>) -> Vec<usize> {
    let wanted = SAMPLE.max(SAMPLE_PER_CLASS * task.targets.classes.len());
    let (wanted, labeled) =
        (wanted.min(SAMPLE_ENTRIES.div_ceil(mean_entries(task.corpus))), task.targets.labeled_set());
    let mut sample =
        draw((0..task.corpus.len()).filter(|&document| !labeled.contains(document)), wanted, task.params.seed);
    sample.sort_unstable();
    sample
}

/// Weighted documents: the examples, and then the sample.
pub(super) struct Pool<'a> {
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
        (0..memory.rows.len()).for_each(|row| add(memory.rows.row(row)));
        // An unlabeled copy of a labeled document would teach EM that document while it is hidden.
        let labeled: HashSet<u64> = (0..memory.rows.len()).map(|row| fingerprint(memory.rows.row(row))).collect();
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
