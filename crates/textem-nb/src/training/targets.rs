//! What a fit is told: the classes, the labels, and words that stand for classes.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use textem_corpus::{Cell, Corpus, Document, Row, WordGroup, class_key, limits};

use super::Seen;
use crate::rows::fingerprint;
use crate::{LabelError, Result};

/// A seed word counts as if it stood this many times in one labeled document.
const SEED_COUNT: f32 = 10.0;
/// Documents are fetched so many at a time.
pub(crate) const FETCH: usize = 4096;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Label {
    pub document: usize,
    pub class: usize,
    pub weight: f64,
}

/// The classes to tell apart, with labels and seed words. Documents without a label are the unlabeled ones.
#[derive(Clone, Debug, Default)]
pub struct Targets {
    pub(crate) classes: Vec<Cell>,
    places: HashMap<String, usize>,
    pub(crate) labels: Vec<Label>,
    seeds: Vec<(usize, Vec<String>)>,
}

impl Targets {
    /// These classes, in this order, with no labels yet.
    pub fn new(classes: impl IntoIterator<Item: Into<Cell>>) -> Self {
        let classes: Vec<Cell> = classes.into_iter().map(Into::into).collect();
        let places = classes.iter().enumerate().rev().map(|(place, class)| (class_key(class), place)).collect();
        Self { classes, places, ..Self::default() }
    }

    /// The corpus's own classes and labels.
    pub fn of(corpus: &Corpus) -> Self {
        let mut targets = Self::new(corpus.labels().classes().iter().cloned());
        corpus.labels().labeled().for_each(|(document, class)| targets.label(document, class, 1.0));
        targets
    }

    /// The classes so far.
    pub fn classes(&self) -> &[Cell] {
        &self.classes
    }

    /// The number of a class, which is added if it is new. Letter case and spacing do not matter.
    pub fn class(&mut self, name: &Cell) -> usize {
        *self.places.entry(class_key(name)).or_insert_with(|| {
            self.classes.push(name.clone());
            self.classes.len() - 1
        })
    }

    /// Gives a document a weight in a class: 1 for a plain label. A document may have weights in several classes.
    pub fn label(&mut self, document: usize, class: usize, weight: f64) {
        self.labels.push(Label { document, class, weight });
    }

    /// Adds words that stand for classes, and those classes.
    pub fn with_words(mut self, groups: &[WordGroup]) -> Self {
        for group in groups {
            let class = self.class(&group.name.as_str().into());
            self.seeds.push((class, group.words.clone()));
        }
        self
    }

    /// The same targets, over `classes` and then those of these that are new, with the labels in document order.
    pub(crate) fn checked(&self, classes: &[Cell], corpus: &Corpus) -> Result<Self> {
        let mut checked = Self::new(if classes.is_empty() { &self.classes } else { classes }.iter().cloned());
        let renumber = |(place, class)| if classes.is_empty() { place } else { checked.class(class) };
        let numbers: Vec<usize> = self.classes.iter().enumerate().map(renumber).collect();
        for &Label { document, class, weight } in &self.labels {
            if document >= corpus.len() || class >= numbers.len() || !(0.0..=1e9).contains(&weight) {
                let (documents, classes) = (corpus.len(), numbers.len());
                return Err(LabelError::OutOfRange { document, class, weight, documents, classes }.into());
            }
            checked.label(document, numbers[class], weight);
        }
        checked.labels.sort_by(|a, b| a.document.cmp(&b.document).then(b.weight.total_cmp(&a.weight)));
        checked.seeds = self.seeds.iter().map(|(class, words)| (numbers[*class], words.clone())).collect();
        match &checked.classes[..] {
            [] => Err(LabelError::NoLabels.into()),
            [only] => Err(LabelError::OneClass { class: only.clone() }.into()),
            many if many.len() > limits::CLASSES => Err(LabelError::TooManyClasses.into()),
            _ => Ok(checked),
        }
    }

    /// Each labeled document's labels, heaviest first.
    pub(crate) fn by_document(&self) -> impl Iterator<Item = &[Label]> + Clone {
        self.labels.chunk_by(|a, b| a.document == b.document)
    }

    /// Visits the labeled documents in order, and records that the fit has `seen` them.
    pub(crate) fn for_each_labeled(
        &self,
        corpus: &Corpus,
        seen: &mut Seen,
        mut visit: impl FnMut(Row<'_>, &[Label]),
    ) -> Result<()> {
        let mut marks = Vec::new();
        for groups in self.by_document().collect::<Vec<_>>().chunks(FETCH) {
            let numbers: Vec<usize> = groups.iter().map(|labels| labels[0].document).collect();
            for ((document, checksum), labels) in corpus.select_with_checksums(&numbers)?.iter().zip(groups) {
                visit(document.row(), labels);
                marks.push((fingerprint(document.row()), *checksum));
            }
        }
        seen.add(corpus.vocabulary().len(), marks);
        Ok(())
    }

    /// Each class's seed words as a document, and a warning for each word that the corpus lacks.
    pub(crate) fn seed_documents(&self, corpus: &Corpus, warnings: &mut Vec<String>) -> Result<Vec<(usize, Document)>> {
        let mut documents = Vec::new();
        for (class, words) in &self.seeds {
            let (mut ids, name) = (Vec::new(), self.classes[*class].text());
            for word in words {
                let found = corpus.lexicon().find(word);
                if found.is_empty() {
                    warnings
                        .push(format!("the word {word:?} of class {name:?} is not in the vocabulary, and is ignored"));
                }
                ids.extend(found);
            }
            if !ids.is_empty() {
                documents.push((*class, Document::new(ids.into_iter().map(|id| (id, SEED_COUNT)))?));
            }
        }
        Ok(documents)
    }

    pub(crate) fn labeled_set(&self) -> DocumentSet {
        let mut bits = vec![0; self.labels.last().map_or(0, |last| last.document / 8 + 1)];
        self.labels.iter().for_each(|label| bits[label.document / 8] |= 1 << (label.document % 8));
        DocumentSet(bits)
    }
}

/// Document numbers, one bit each, so that a pass can skip the labeled ones wherever it runs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct DocumentSet(Vec<u8>);

impl DocumentSet {
    pub fn contains(&self, document: usize) -> bool {
        self.0.get(document / 8).is_some_and(|byte| byte >> (document % 8) & 1 == 1)
    }
}
