//! The documents that the default method holds in memory: all labeled ones, and a bounded sample of the rest.

use std::collections::HashSet;

use textem_corpus::{Corpus, Row};
use textem_math::{Rows, draw};

use super::examples::{Examples, Kind};
use super::features::Weighting;
use super::memory::Memory;
use crate::Result;
use crate::auto::tuning::{SAMPLE, SAMPLE_ENTRIES, SAMPLE_PER_CLASS};
use crate::rows::{document, fingerprint, push_summed};
use crate::training::{FETCH, KnownShares, Task};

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
    let (wanted, voices) = (wanted.min(SAMPLE_ENTRIES.div_ceil(mean_entries(task.corpus))), task.targets.voices());
    let mut sample =
        draw((0..task.corpus.len()).filter(|&document| voices.of(document) > 0.0), wanted, task.params.seed);
    sample.sort_unstable();
    sample
}

/// Weighted documents: the examples, and then the sample.
pub(crate) struct Pool<'a> {
    pub examples: &'a Examples,
    /// What the earlier fits left.
    pub memory: &'a Memory,
    pub known_shares: KnownShares,
    /// The labels of the earlier fits.
    pub earlier_labels: usize,
    pub classes: usize,
    pub rows: Rows,
    pub by_word: Rows,
    /// Each row's sum.
    pub lengths: Vec<f32>,
    /// How much each row counts as an unlabeled document, which is 0 for an example.
    pub voices: Vec<f32>,
    /// Whether each class has any example but the words of its name.
    pub taught: Vec<bool>,
    /// The number in the corpus of each row of the sample.
    sample: Vec<usize>,
}

impl<'a> Pool<'a> {
    pub fn new(
        (examples, memory): (&'a Examples, &'a Memory),
        task: &Task<'_>,
        sample: &[usize],
        weighting: &Weighting,
    ) -> Result<Self> {
        let mut rows = Rows::with_capacity(examples.rows.entries() + sample.len() * mean_entries(task.corpus));
        let (mut lengths, mut voices, mut values) = (Vec::new(), Vec::new(), Vec::new());
        let mut add = |row: Row<'_>, voice| {
            weighting.weigh(row, &mut values);
            lengths.push(values.iter().sum());
            voices.push(voice);
            rows.push(row.ids.iter().copied().zip(values.iter().copied()));
        };
        (0..examples.len()).for_each(|row| add(document(&examples.rows, row), 0.0));
        // An unlabeled copy of a labeled document would teach EM that document while it is hidden.
        let hidden = examples.rows_where(Kind::can_hide).into_iter();
        let labeled: HashSet<u64> = hidden.map(|row| fingerprint(document(&examples.rows, row))).collect();
        let (given, mut kept) = (task.targets.voices(), Vec::new());
        for numbers in sample.chunks(FETCH) {
            // In order of length, the processor can predict where each document's loop ends.
            let mut documents: Vec<_> = task.corpus.select(numbers)?.into_iter().zip(numbers).collect();
            documents
                .retain(|(document, _)| !document.row().is_empty() && !labeled.contains(&fingerprint(document.row())));
            documents.sort_by_key(|(document, _)| document.row().ids.len());
            documents.iter().for_each(|(document, number)| add(document.row(), given.of(**number)));
            kept.extend(documents.iter().map(|(_, number)| **number));
        }
        let mut taught: Vec<bool> = memory.sizes.iter().map(|&size| size > 0.0).collect();
        let teaching = examples.rows_where(|kind| kind != Kind::Name);
        teaching.into_iter().flat_map(|row| examples.classes_of(row)).for_each(|&class| taught[class] = true);
        task.named.iter().for_each(|&(class, _)| taught[class] = true);
        Ok(Self {
            examples,
            memory,
            known_shares: task.training.known_shares.clone(),
            earlier_labels: task.training.labeled().saturating_sub(task.targets.by_document().count()),
            classes: taught.len(),
            by_word: rows.transposed(weighting.0.len()),
            rows,
            lengths,
            voices,
            taught,
            sample: kept,
        })
    }

    pub fn words(&self) -> usize {
        self.by_word.len()
    }

    /// The rows of the sample.
    pub fn unlabeled(&self) -> std::ops::Range<usize> {
        self.examples.len()..self.rows.len()
    }

    /// Each row that is a document, with its number in the corpus.
    pub fn documents(&self) -> impl Iterator<Item = (usize, usize)> {
        self.examples.documents.iter().copied().enumerate().chain(self.unlabeled().zip(self.sample.iter().copied()))
    }

    /// For each word, its weight in each class over the examples in these ascending `rows`.
    pub fn sums(&self, rows: &[usize]) -> Rows {
        let (mut sums, mut entries, mut weights) = (Rows::default(), Vec::new(), vec![0.0; self.examples.len()]);
        rows.iter().for_each(|&row| weights[row] = self.examples.all[row].weight);
        for word in 0..self.words() {
            let counted = self.by_word.pairs(word).take_while(|pair| (pair.0 as usize) < weights.len());
            entries.clear();
            for (row, value) in
                counted.map(|(row, value)| (row as usize, weights[row as usize] * value)).filter(|pair| pair.1 > 0.0)
            {
                entries.extend(self.examples.classes_of(row).iter().map(|&class| (class as u32, value)));
            }
            push_summed(&mut sums, &mut entries);
        }
        sums
    }
}
