//! What a fit is told: the classes, the labels, and words that stand for classes.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use textem_corpus::internal::{listed, require, within};
use textem_corpus::{Cell, Corpus, Document, SettingError, WordGroup, class_key, limits};

use super::KnownShares;
use crate::{LabelError, Result};

/// A seed word counts as if it stood this many times in one labeled document.
const SEED_COUNT: f32 = 10.0;
/// No weight is larger.
const HEAVIEST: f64 = 1e9;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Label {
    pub document: usize,
    pub class: usize,
    pub weight: f64,
    /// The mark of the document's body, if that is known.
    pub mark: Option<u64>,
}

/// The classes to tell apart, with labels and seed words. Documents without a label are the unlabeled ones.
#[derive(Clone, Debug, Default)]
pub struct Targets {
    pub(crate) classes: Vec<Cell>,
    places: HashMap<String, usize>,
    pub(crate) labels: Vec<Label>,
    seeds: Vec<(usize, Vec<String>)>,
    /// One for each document, or none.
    weights: Vec<f32>,
    shares: Vec<(Cell, f64)>,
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
        let label = |(document, class)| Label { document, class, weight: 1.0, mark: corpus.labels().mark(document) };
        targets.labels = corpus.labels().labeled().map(label).collect();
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
        self.labels.push(Label { document, class, weight, mark: None });
    }

    /// Makes each document, labeled or not, count so many times. There must be one weight for each.
    pub fn with_weights(self, weights: Vec<f32>) -> Self {
        Self { weights, ..self }
    }

    /// Gives some classes, or all, their known shares of the documents. The model keeps them for its updates.
    pub fn with_shares(self, shares: Vec<(Cell, f64)>) -> Self {
        Self { shares, ..self }
    }

    /// The known shares by class, if any were given.
    pub(crate) fn known_shares(&self) -> Result<Option<KnownShares>, SettingError> {
        let mut known = KnownShares(vec![None; self.classes.len()]);
        for (name, share) in &self.shares {
            let choices = || listed(self.classes.iter().map(Cell::text));
            let unknown = || SettingError::Unknown { setting: "shares", given: name.to_string(), choices: choices() };
            let earlier = known.0[*self.places.get(&class_key(name)).ok_or_else(unknown)?].replace(*share);
            require("shares", format!("{:?} twice", name.text()), earlier.is_none(), "given once for a class")?;
        }
        known.check(self.classes.len()).map(|()| (!known.is_empty()).then_some(known))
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
        let count = self.weights.len();
        require("weights", count, count == 0 || count == corpus.len(), format!("{}, one for each document", corpus.len()))?;
        self.weights.iter().try_for_each(|&weight| within("weights", weight.into(), 0.0..=HEAVIEST))?;
        (checked.weights, checked.shares) = (self.weights.clone(), self.shares.clone());
        for &Label { document, class, weight, mark } in &self.labels {
            if document >= corpus.len() || class >= numbers.len() || !(0.0..=HEAVIEST).contains(&weight) {
                let (documents, classes) = (corpus.len(), numbers.len());
                return Err(LabelError::OutOfRange { document, class, weight, documents, classes }.into());
            }
            let weight = (weight * self.weights.get(document).map_or(1.0, |&own| own.into())).min(HEAVIEST);
            checked.labels.push(Label { document, class: numbers[class], weight, mark });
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

    pub(crate) fn voices(&self) -> Voices {
        let mut bits = vec![0; self.labels.last().map_or(0, |last| last.document / 8 + 1)];
        self.labels.iter().for_each(|label| bits[label.document / 8] |= 1 << (label.document % 8));
        Voices { labeled: bits, weights: self.weights.clone() }
    }
}

/// How much each document counts as an unlabeled one, so that a pass can tell wherever it runs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Voices {
    /// One bit each.
    labeled: Vec<u8>,
    weights: Vec<f32>,
}

impl Voices {
    /// It is 0 for a labeled document.
    pub fn of(&self, document: usize) -> f32 {
        let is_labeled = self.labeled.get(document / 8).is_some_and(|byte| byte >> (document % 8) & 1 == 1);
        if is_labeled { 0.0 } else { self.weights.get(document).copied().unwrap_or(1.0) }
    }

    /// At least 1.
    pub fn loudest(&self) -> f64 {
        self.weights.iter().copied().fold(1.0, f32::max).into()
    }
}
