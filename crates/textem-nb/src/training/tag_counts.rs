//! Verdicts on documents with several labels.

use serde::{Deserialize, Serialize};
use textem_corpus::internal::{Container, ContainerWriter};
use textem_math::Rows;

use super::Hits;
use crate::{ClassScores, rows};

const NAMES: [&str; 3] = ["seen.tags.ends", "seen.tags.classes", "seen.tags.probabilities"];

/// For each label, the documents that were given it, predicted it, and both.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TagCounts(pub(crate) Vec<[u32; 3]>);

impl TagCounts {
    pub(crate) fn new(classes: usize) -> Self {
        Self(vec![[0; 3]; classes])
    }

    /// Counts one document, and says whether it has exactly its labels.
    pub(crate) fn add(&mut self, given: &[usize], predicted: &[usize]) -> bool {
        self.0.resize(given.iter().map(|class| class + 1).fold(self.0.len(), usize::max), [0; 3]);
        let mut count = |class: usize, kind: usize| self.0[class][kind] = self.0[class][kind].saturating_add(1);
        given.iter().for_each(|&class| count(class, 0));
        predicted.iter().for_each(|&class| count(class, 1));
        let both = given.iter().filter(|class| predicted.contains(class)).inspect(|&&class| count(class, 2)).count();
        both == given.len() && both == predicted.len()
    }

    /// How many of each label's documents were found.
    pub(crate) fn found(&self) -> Vec<Hits> {
        self.0.iter().map(|&[given, _, right]| Hits { right: right as usize, total: given as usize }).collect()
    }

    /// Precision, recall and F1 of each label.
    pub fn class_scores(&self) -> Vec<ClassScores> {
        self.0.iter().map(|counts| ClassScores::of(counts.map(|count| count as usize))).collect()
    }

    /// The F1 of all labels' verdicts together.
    pub fn micro_f1(&self) -> f64 {
        ClassScores::of([0, 1, 2].map(|kind| self.0.iter().map(|counts| counts[kind] as usize).sum())).f1
    }

    /// The mean F1 of the labels that were given or predicted.
    pub fn macro_f1(&self) -> f64 {
        ClassScores::mean_f1(self.class_scores())
    }
}

/// For documents by fingerprint, their likely labels by a fit that had them hidden.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct HiddenTags {
    /// Ascending.
    fingerprints: Vec<u64>,
    probabilities: Rows,
}

impl HiddenTags {
    /// A new entry replaces an older one.
    pub fn record(&mut self, mut documents: Vec<(u64, Vec<(u32, f32)>)>) {
        documents.extend(self.entries());
        documents.sort_by_key(|document| document.0);
        documents.dedup_by_key(|document| document.0);
        *self = Self::default();
        for (fingerprint, probabilities) in documents {
            self.fingerprints.push(fingerprint);
            self.probabilities.push(probabilities);
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (u64, Vec<(u32, f32)>)> {
        self.fingerprints
            .iter()
            .enumerate()
            .map(|(place, &fingerprint)| (fingerprint, self.probabilities.pairs(place).collect()))
    }

    /// The probability of each of so many classes.
    pub fn find(&self, fingerprint: u64, classes: usize) -> Option<Vec<f64>> {
        let (place, mut probabilities) = (self.fingerprints.binary_search(&fingerprint).ok()?, vec![0.0; classes]);
        self.probabilities.pairs(place).for_each(|(class, share)| probabilities[class as usize] = share.into());
        Some(probabilities)
    }

    pub fn store<'a>(&'a self, file: &mut ContainerWriter<'a>) {
        if !self.fingerprints.is_empty() {
            file.vector("seen.tags.fingerprints", &self.fingerprints);
            rows::store(&self.probabilities, NAMES, file);
        }
    }

    pub fn load(classes: usize, file: &Container) -> textem_corpus::Result<Self> {
        if !file.has(NAMES[0]) {
            return Ok(Self::default());
        }
        let tags = Self {
            fingerprints: file.vector("seen.tags.fingerprints")?,
            probabilities: rows::load(NAMES, classes, file)?,
        };
        let sound = tags.fingerprints.len() == tags.probabilities.len()
            && tags.probabilities.values.iter().all(|share| (0.0..=1.0).contains(share));
        file.require(sound, "the held-out labels are out of range").map(|()| tags)
    }
}
