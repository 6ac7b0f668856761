//! The labeled documents that a model was trained on, by fingerprint, so that they never inflate a score.

use textem_corpus::{Container, ContainerWriter, Row};

use super::NaiveBayes;
use crate::rows::{fingerprint, within};

const NO_VERDICT: u32 = u32::MAX;

/// A class, and how sure a model was of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    /// The likeliest class.
    pub class: usize,
    /// Its probability.
    pub probability: f64,
}

/// Each document comes with the verdict of a fit that it was hidden from, if there was one.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Seen {
    /// The vocabulary's size at each fit. A fingerprint covers only the words that were known then.
    sizes: Vec<u32>,
    /// Ascending.
    fingerprints: Vec<u64>,
    classes: Vec<u32>,
    probabilities: Vec<f32>,
}

impl Seen {
    /// Adds documents counted over so many words. A new verdict replaces an older one.
    pub fn add(&mut self, words: usize, mut documents: Vec<(u64, Option<Verdict>)>) {
        if !documents.is_empty() && self.sizes.last() != Some(&(words as u32)) {
            self.sizes.push(words as u32);
        }
        documents.extend((0..self.fingerprints.len()).map(|place| (self.fingerprints[place], self.verdict(place))));
        documents.sort_by_key(|&(fingerprint, verdict)| (fingerprint, verdict.is_none()));
        documents.dedup_by_key(|&mut (fingerprint, _)| fingerprint);
        let stored = |verdict: Verdict| (verdict.class as u32, verdict.probability as f32);
        self.fingerprints = documents.iter().map(|document| document.0).collect();
        (self.classes, self.probabilities) =
            documents.iter().map(|document| document.1.map_or((NO_VERDICT, 0.0), stored)).unzip();
    }

    /// `Some` for a document that was trained on. One with no known word taught nothing.
    pub fn find(&self, row: Row<'_>) -> Option<Option<Verdict>> {
        let rows = self.sizes.iter().rev().map(|&words| within(row, words as usize)).filter(|row| !row.is_empty());
        rows.filter_map(|row| self.fingerprints.binary_search(&fingerprint(row)).ok()).map(|at| self.verdict(at)).next()
    }

    fn verdict(&self, place: usize) -> Option<Verdict> {
        let (class, probability) = (self.classes[place], self.probabilities[place].into());
        (class != NO_VERDICT).then_some(Verdict { class: class as usize, probability })
    }

    pub fn store<'a>(&'a self, file: &mut ContainerWriter<'a>) {
        file.vector("seen.sizes", &self.sizes);
        file.vector("seen.fingerprints", &self.fingerprints);
        file.vector("seen.classes", &self.classes);
        file.vector("seen.probabilities", &self.probabilities);
    }

    pub fn load(classes: usize, file: &Container) -> textem_corpus::Result<Self> {
        let seen = Self {
            sizes: file.vector("seen.sizes")?,
            fingerprints: file.vector("seen.fingerprints")?,
            classes: file.vector("seen.classes")?,
            probabilities: file.vector("seen.probabilities")?,
        };
        let sound = [seen.classes.len(), seen.probabilities.len()] == [seen.fingerprints.len(); 2]
            && seen.classes.iter().all(|&class| class == NO_VERDICT || (class as usize) < classes)
            && seen.probabilities.iter().all(|probability| (0.0..=1.0).contains(probability));
        file.require(sound, "the held-out verdicts are out of range").map(|()| seen)
    }
}

impl NaiveBayes {
    /// Whether a document has the same words as a labeled one that the model was trained on.
    pub fn was_trained_on(&self, row: Row<'_>) -> bool {
        self.seen.find(row).is_some()
    }
}

impl From<&super::Prediction> for Verdict {
    fn from(prediction: &super::Prediction) -> Self {
        let class = prediction.class();
        Self { class, probability: prediction.probabilities[class] }
    }
}
