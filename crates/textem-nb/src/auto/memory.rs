//! What a model keeps for an update.

use serde::{Deserialize, Serialize};
use textem_math::{Rows, scale};

use crate::Result;
use crate::auto::tuning::SCORERS;
use crate::training::Task;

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
    /// The scorers' weights in the last fit.
    pub blend: Option<[f64; SCORERS]>,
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
        scale(&mut self.unlabeled.values, kept as f32);
        self.unlabeled_sizes.iter_mut().for_each(|size| *size *= kept);
    }
}
