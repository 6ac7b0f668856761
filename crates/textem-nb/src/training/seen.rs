//! The labeled documents that a model was trained on, by fingerprint, so that they never inflate a score.

use textem_corpus::Row;
use textem_corpus::internal::{Container, ContainerWriter};
use textem_math::mix;

use super::tag_counts::HiddenTags;
use crate::rows::{fingerprint, within};

const NO_CLASS: u32 = u32::MAX;

/// A class, and how sure a model was of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    /// The likeliest class.
    pub class: usize,
    /// Its probability.
    pub probability: f64,
}

/// What is known of a document that was trained on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Trace {
    /// Its label. Version 1 kept none.
    pub given: Option<usize>,
    /// That of a fit that it was hidden from, if there was one.
    pub verdict: Option<Verdict>,
    /// The probability that this fit gave to its label.
    pub support: f64,
}

impl Trace {
    /// The hidden fit's probability for a class, or the most that it can be.
    pub fn support_for(&self, class: usize) -> Option<f64> {
        let verdict = self.verdict?;
        Some(match self.given {
            _ if verdict.class == class => verdict.probability,
            Some(given) if given == class => self.support,
            _ => 1.0 - verdict.probability,
        })
    }
}

/// A [`Trace`] for each document, field by field.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Seen {
    /// The vocabulary's size at each fit. A fingerprint covers only the words that were known then.
    sizes: Vec<u32>,
    /// Ascending.
    fingerprints: Vec<u64>,
    labels: Vec<u32>,
    classes: Vec<u32>,
    probabilities: Vec<f32>,
    supports: Vec<f32>,
    /// The [`text_mark`] of each document, ascending. Version 1 kept none, so there a fingerprint stands for any text.
    texts: Vec<u64>,
    pub tags: HiddenTags,
}

fn text_mark(fingerprint: u64, checksum: u32) -> u64 {
    fingerprint ^ mix(checksum.into())
}

impl Seen {
    /// Adds documents counted over so many words, each with its fingerprint and the checksum of its text.
    pub fn add(&mut self, words: usize, documents: Vec<(u64, u32, Trace)>) {
        if !documents.is_empty() && self.sizes.last() != Some(&(words as u32)) {
            self.sizes.push(words as u32);
        }
        self.texts.extend(documents.iter().map(|&(fingerprint, checksum, _)| text_mark(fingerprint, checksum)));
        self.texts.sort_unstable();
        self.texts.dedup();
        self.record(documents.into_iter().map(|(fingerprint, _, trace)| (fingerprint, trace)).collect());
    }

    /// Records traces by fingerprint. A new one replaces an older one.
    pub fn record(&mut self, mut documents: Vec<(u64, Trace)>) {
        documents.extend(self.fingerprints.iter().copied().zip(self.traces()));
        documents.sort_by_key(|&(fingerprint, _)| fingerprint);
        documents.dedup_by_key(|&mut (fingerprint, _)| fingerprint);
        let number = |class: Option<usize>| class.map_or(NO_CLASS, |class| class as u32);
        let traces = documents.iter().map(|document| document.1);
        self.fingerprints = documents.iter().map(|document| document.0).collect();
        (self.labels, self.supports) = traces.clone().map(|trace| (number(trace.given), trace.support as f32)).unzip();
        (self.classes, self.probabilities) = traces
            .map(|trace| trace.verdict.map_or((NO_CLASS, 0.0), |made| (made.class as u32, made.probability as f32)))
            .unzip();
    }

    /// `Some` for a document that was trained on. One with no known word taught nothing.
    ///
    /// A word that came with a later fit may have been dropped from an earlier document as too rare. Then only its
    /// `checksum` can tell that document from a new one.
    pub fn find(&self, row: Row<'_>, checksum: impl Fn() -> Option<u32>) -> Option<Trace> {
        let mut parts = self.sizes.iter().rev().map(|&words| within(row, words as usize)).filter(|row| !row.is_empty());
        parts.find_map(|part| {
            let fingerprint = fingerprint(part);
            let place = self.fingerprints.binary_search(&fingerprint).ok()?;
            let same_text = || self.has_text(fingerprint, None) || self.has_text(fingerprint, checksum());
            (part.ids.len() == row.ids.len() || same_text()).then(|| self.trace(place))
        })
    }

    /// Whether it was trained on this very text, and not just on one with the same known words.
    pub fn has_same(&self, row: Row<'_>, checksum: u32) -> bool {
        let fingerprints = self.sizes.iter().map(|&words| fingerprint(within(row, words as usize)));
        fingerprints
            .into_iter()
            .any(|fingerprint| self.has_text(fingerprint, None) || self.has_text(fingerprint, Some(checksum)))
    }

    /// With several labels a document, the probabilities of so many by a fit that had it hidden.
    pub fn hidden_tags(&self, row: Row<'_>, classes: usize) -> Option<Vec<f64>> {
        self.sizes.iter().rev().find_map(|&words| self.tags.find(fingerprint(within(row, words as usize)), classes))
    }

    /// Gives each class its new number.
    pub fn renumber(&mut self, numbers: &[usize]) {
        let known = self.labels.iter_mut().chain(&mut self.classes).filter(|class| **class != NO_CLASS);
        known.for_each(|class| *class = numbers[*class as usize] as u32);
        let renumbered = self.tags.entries().map(|(fingerprint, mut tags)| {
            tags.iter_mut().for_each(|tag| tag.0 = numbers[tag.0 as usize] as u32);
            tags.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
            tags.dedup_by_key(|tag| tag.0);
            (fingerprint, tags)
        });
        self.tags.record(renumbered.collect());
    }

    fn has_text(&self, fingerprint: u64, checksum: Option<u32>) -> bool {
        self.texts.binary_search(&checksum.map_or(fingerprint, |checksum| text_mark(fingerprint, checksum))).is_ok()
    }

    pub fn traces(&self) -> impl Iterator<Item = Trace> {
        (0..self.fingerprints.len()).map(|place| self.trace(place))
    }

    fn trace(&self, place: usize) -> Trace {
        let class = |number: u32| (number != NO_CLASS).then_some(number as usize);
        let verdict =
            class(self.classes[place]).map(|class| Verdict { class, probability: self.probabilities[place].into() });
        Trace { given: class(self.labels[place]), verdict, support: self.supports[place].into() }
    }

    pub fn store<'a>(&'a self, file: &mut ContainerWriter<'a>) {
        file.vector("seen.sizes", &self.sizes);
        file.vector("seen.fingerprints", &self.fingerprints);
        file.vector("seen.labels", &self.labels);
        file.vector("seen.classes", &self.classes);
        file.vector("seen.probabilities", &self.probabilities);
        file.vector("seen.supports", &self.supports);
        file.vector("seen.texts", &self.texts);
        self.tags.store(file);
    }

    pub fn load(classes: usize, file: &Container) -> textem_corpus::Result<Self> {
        let (fingerprints, is_first): (Vec<u64>, _) = (file.vector("seen.fingerprints")?, file.version() == 1);
        let seen = Self {
            sizes: file.vector("seen.sizes")?,
            labels: if is_first { vec![NO_CLASS; fingerprints.len()] } else { file.vector("seen.labels")? },
            classes: file.vector("seen.classes")?,
            probabilities: file.vector("seen.probabilities")?,
            supports: if is_first { vec![0.0; fingerprints.len()] } else { file.vector("seen.supports")? },
            texts: if is_first { fingerprints.clone() } else { file.vector("seen.texts")? },
            fingerprints,
            tags: HiddenTags::load(classes, file)?,
        };
        let lengths = [seen.labels.len(), seen.classes.len(), seen.probabilities.len(), seen.supports.len()];
        let sound = lengths == [seen.fingerprints.len(); 4]
            && seen.classes.iter().chain(&seen.labels).all(|&class| class == NO_CLASS || (class as usize) < classes)
            && seen.probabilities.iter().chain(&seen.supports).all(|probability| (0.0..=1.0).contains(probability));
        file.require(sound, "the held-out verdicts are out of range").map(|()| seen)
    }
}
