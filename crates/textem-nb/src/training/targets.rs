//! What a fit is told: the classes, the labels, and words that stand for classes.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use textem_corpus::internal::{listed, require, within};
use textem_corpus::{Cell, Corpus, Document, SettingError, WordGroup, class_key, limits};

use super::tags::{Splitter, is_empty_list};
use super::{KnownShares, Tagging};
use crate::auto::spoken;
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
    /// Whether each of a document's labels is a yes or no of its own. One of weight 0 then says that it has none.
    pub(crate) several: bool,
    /// The labels that a later one for the same text has replaced.
    pub(crate) replaced: usize,
}

impl Targets {
    /// These classes, in this order, with no labels yet.
    pub fn new(classes: impl IntoIterator<Item: Into<Cell>>) -> Self {
        let classes: Vec<Cell> = classes.into_iter().map(Into::into).collect();
        let places = classes.iter().enumerate().rev().map(|(place, class)| (class_key(class), place)).collect();
        Self { classes, places, ..Self::default() }
    }

    /// The corpus's own classes and labels, with [`Tagging::Detect`].
    pub fn of(corpus: &Corpus) -> Self {
        Self::tagged(corpus, Tagging::Detect, &[])
    }

    /// The corpus's own classes and labels. The `known` classes, such as a model's, are never taken apart.
    ///
    /// If one text has different labels, each of them once, the last is a correction and replaces the others.
    pub fn tagged(corpus: &Corpus, tagging: Tagging, known: &[Cell]) -> Self {
        let (given, is_several) = (corpus.labels(), tagging == Tagging::Several);
        let splitter = Splitter::detect(given.classes(), known, is_several).filter(|_| tagging != Tagging::One);
        let several = splitter.is_some() && tagging != Tagging::First;
        let mut labeled: Vec<(usize, usize)> = given.labeled().collect();
        let replaced =
            if given.are_of_texts() { replaced(&labeled, |document| given.mark(document)) } else { HashSet::new() };
        labeled.retain(|(document, _)| !replaced.contains(document));

        let mut sets = vec![None; given.classes().len()];
        for &(_, cell) in &labeled {
            sets[cell].get_or_insert_with(|| match (&splitter, &given.classes()[cell]) {
                (Some(splitter), cell) => {
                    splitter.split(cell).into_iter().take(if several { usize::MAX } else { 1 }).collect()
                }
                (None, cell) => Vec::from_iter((!is_empty_list(cell)).then(|| cell.clone())),
            });
        }
        let mut names: Vec<&Cell> = sets.iter().flatten().flatten().collect();
        if splitter.is_some() {
            names.sort_by_cached_key(|name| class_key(name));
        }
        let mut targets = Self { several, replaced: replaced.len(), ..Self::default() };
        names.into_iter().for_each(|name| _ = targets.class(name));
        let sets: Vec<Vec<usize>> =
            sets.iter().map(|set| set.iter().flatten().map(|name| targets.class(name)).collect()).collect();
        labeled.into_iter().for_each(|(document, cell)| targets.give(document, &sets[cell], given.mark(document)));
        targets
    }

    /// Lets a document have several labels, each with its own probability.
    pub fn with_several(self) -> Self {
        Self { several: true, ..self }
    }

    /// Whether a document may have several labels.
    pub fn are_several(&self) -> bool {
        self.several
    }

    /// Gives a document these classes. With several labels a document, none says that it has no tag.
    pub fn tag(&mut self, document: usize, classes: &[usize]) {
        self.give(document, classes, None);
    }

    pub(crate) fn give(&mut self, document: usize, classes: &[usize], mark: Option<u64>) {
        self.labels.extend(classes.iter().map(|&class| Label { document, class, weight: 1.0, mark }));
        self.labels.extend((self.several && classes.is_empty()).then_some(Label {
            document,
            class: 0,
            weight: 0.0,
            mark,
        }));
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
        if self.classes.is_empty() && classes.is_empty() {
            return Err(LabelError::NoLabels.into());
        }
        (checked.several, checked.replaced) = (self.several, self.replaced);
        let count = self.weights.len();
        require(
            "weights",
            count,
            count == 0 || count == corpus.len(),
            format!("{}, one for each document", corpus.len()),
        )?;
        self.weights.iter().try_for_each(|&weight| within("weights", weight.into(), 0.0..=HEAVIEST))?;
        (checked.weights, checked.shares) = (self.weights.clone(), self.shares.clone());
        for &Label { document, class, weight, mark } in &self.labels {
            if document >= corpus.len()
                || class >= numbers.len() && !(self.several && weight == 0.0)
                || !(0.0..=HEAVIEST).contains(&weight)
            {
                let (documents, classes) = (corpus.len(), numbers.len());
                return Err(LabelError::OutOfRange { document, class, weight, documents, classes }.into());
            }
            let weight = (weight * self.weights.get(document).map_or(1.0, |&own| own.into())).min(HEAVIEST);
            checked.labels.push(Label { document, class: numbers.get(class).copied().unwrap_or(0), weight, mark });
        }
        checked.labels.sort_by(|a, b| a.document.cmp(&b.document).then(b.weight.total_cmp(&a.weight)));
        checked.seeds = self.seeds.iter().map(|(class, words)| (numbers[*class], words.clone())).collect();
        match &checked.classes[..] {
            [only] if !self.several => Err(LabelError::OneClass { class: only.clone() }.into()),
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

    /// Each class that has a name or seed words, with a text of those, if the corpus has an encoder to read it.
    pub(crate) fn named(&self, corpus: &Corpus) -> Vec<(usize, String)> {
        let has_encoder = corpus.lexicon().vectors().is_some_and(|vectors| vectors.identity().is_some());
        let mut parts: Vec<Vec<String>> = self.classes.iter().map(|name| Vec::from_iter(spoken(name))).collect();
        self.seeds.iter().for_each(|(class, words)| parts[*class].extend(words.iter().cloned()));
        let texts = parts.into_iter().map(|parts| parts.join(", ")).enumerate();
        texts.filter(|(_, text)| has_encoder && !text.is_empty()).collect()
    }

    pub(crate) fn voices(&self) -> Voices {
        let mut bits = vec![0; self.labels.last().map_or(0, |last| last.document / 8 + 1)];
        self.labels.iter().for_each(|label| bits[label.document / 8] |= 1 << (label.document % 8));
        Voices { labeled: bits, weights: self.weights.clone() }
    }
}

/// The documents whose label a later one for the same text replaces. A text that has one label twice is a common one,
/// such as "thanks", and all its labels stand.
fn replaced(labeled: &[(usize, usize)], mark: impl Fn(usize) -> Option<u64>) -> HashSet<usize> {
    let empty = textem_corpus::Body::from("").mark();
    let marked = labeled
        .iter()
        .filter_map(|&(document, class)| Some((mark(document).filter(|&mark| mark != empty)?, class, document)));
    let mut marked: Vec<_> = marked.collect();
    marked.sort_unstable();
    let texts = marked.chunk_by(|a, b| a.0 == b.0).filter(|rows| rows.windows(2).all(|pair| pair[0].1 != pair[1].1));
    let earlier = |rows: &[(u64, usize, usize)]| {
        let last = rows.iter().map(|row| row.2).max();
        rows.iter().map(|row| row.2).filter(|&document| Some(document) != last).collect::<Vec<_>>()
    };
    texts.flat_map(earlier).collect()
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
