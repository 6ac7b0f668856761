//! The labeled documents that a model was trained on, by fingerprint, so that they never inflate a score.

use textem_corpus::Row;
use textem_corpus::internal::{Container, ContainerWriter};
use textem_math::mix;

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
    /// The [`text_mark`] of each document, ascending. Version 1 kept none, so there a fingerprint stands for any text.
    texts: Vec<u64>,
}

fn text_mark(fingerprint: u64, checksum: u32) -> u64 {
    fingerprint ^ mix(checksum.into())
}

impl Seen {
    /// Adds documents counted over so many words, each as its fingerprint and the checksum of its text.
    pub fn add(&mut self, words: usize, documents: Vec<(u64, u32)>) {
        if !documents.is_empty() && self.sizes.last() != Some(&(words as u32)) {
            self.sizes.push(words as u32);
        }
        self.texts.extend(documents.iter().map(|&(fingerprint, checksum)| text_mark(fingerprint, checksum)));
        self.texts.sort_unstable();
        self.texts.dedup();
        self.judge(documents.into_iter().map(|(fingerprint, _)| (fingerprint, None)).collect());
    }

    /// Records verdicts by fingerprint. A new one replaces an older one.
    pub fn judge(&mut self, mut documents: Vec<(u64, Option<Verdict>)>) {
        documents.extend((0..self.fingerprints.len()).map(|place| (self.fingerprints[place], self.verdict(place))));
        documents.sort_by_key(|&(fingerprint, verdict)| (fingerprint, verdict.is_none()));
        documents.dedup_by_key(|&mut (fingerprint, _)| fingerprint);
        let stored = |verdict: Verdict| (verdict.class as u32, verdict.probability as f32);
        self.fingerprints = documents.iter().map(|document| document.0).collect();
        (self.classes, self.probabilities) =
            documents.iter().map(|document| document.1.map_or((NO_VERDICT, 0.0), stored)).unzip();
    }

    /// `Some` for a document that was trained on. One with no known word taught nothing.
    ///
    /// A word that came with a later fit may have been dropped from an earlier document as too rare. Then only its
    /// `checksum` can tell that document from a new one.
    pub fn find(&self, row: Row<'_>, checksum: impl Fn() -> Option<u32>) -> Option<Option<Verdict>> {
        let mut parts = self.sizes.iter().rev().map(|&words| within(row, words as usize)).filter(|row| !row.is_empty());
        parts.find_map(|part| {
            let fingerprint = fingerprint(part);
            let place = self.fingerprints.binary_search(&fingerprint).ok()?;
            let has = |mark| self.texts.binary_search(&mark).is_ok();
            let same_text =
                || has(fingerprint) || checksum().is_some_and(|checksum| has(text_mark(fingerprint, checksum)));
            (part.ids.len() == row.ids.len() || same_text()).then(|| self.verdict(place))
        })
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
        file.vector("seen.texts", &self.texts);
    }

    pub fn load(classes: usize, file: &Container) -> textem_corpus::Result<Self> {
        let seen = Self {
            sizes: file.vector("seen.sizes")?,
            fingerprints: file.vector("seen.fingerprints")?,
            classes: file.vector("seen.classes")?,
            probabilities: file.vector("seen.probabilities")?,
            texts: file.vector(if file.version() == 1 { "seen.fingerprints" } else { "seen.texts" })?,
        };
        let sound = [seen.classes.len(), seen.probabilities.len()] == [seen.fingerprints.len(); 2]
            && seen.classes.iter().all(|&class| class == NO_VERDICT || (class as usize) < classes)
            && seen.probabilities.iter().all(|probability| (0.0..=1.0).contains(probability));
        file.require(sound, "the held-out verdicts are out of range").map(|()| seen)
    }
}
