//! How well a fit does on labels that were hidden from it.

use serde::{Deserialize, Serialize};
use textem_math::wilson;

use super::TagCounts;

/// The normal quantile of a 95% interval.
const Z: f64 = 1.96;
/// Held-out verdicts share most of their training labels, and come from models that differ a little from the final
/// one. They count as this share of as many independent ones.
const INDEPENDENCE: f64 = 1.0 / 3.0;
/// Random picks are few among the labels, so their verdicts depend less on each other.
const PICKS_INDEPENDENCE: f64 = 0.5;
/// Below this many held-out labels, an interval spans too much to act on.
const FEWEST: usize = 10;

/// So many right out of so many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hits {
    /// The right verdicts.
    pub right: usize,
    /// All verdicts.
    pub total: usize,
}

impl Hits {
    /// The share that is right, or 0 of none.
    pub fn share(self) -> f64 {
        self.right as f64 / self.total.max(1) as f64
    }

    /// Wilson's 95% interval for the share, from independent verdicts.
    pub fn interval(self) -> (f64, f64) {
        wilson(self.share(), self.total as f64)
    }

    /// A 95% interval for the share, from cross-validated verdicts.
    pub fn held_out_interval(self) -> (f64, f64) {
        wilson(self.share(), INDEPENDENCE * self.total as f64)
    }

    pub(crate) fn add(&mut self, right: bool) {
        (self.right, self.total) = (self.right + usize::from(right), self.total + 1);
    }
}

impl std::iter::Sum for Hits {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self { right: sum.right + part.right, total: sum.total + part.total })
    }
}

/// Each label's verdict by a fit that had it hidden.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// By given class. A class's only label is never hidden, so its total is 0.
    pub classes: Vec<Hits>,
    /// What the unlabeled documents did, if there were any.
    pub unlabeled: Option<Effect>,
    /// What the vectors added to the words, if there were any. It then stands in place of `unlabeled`.
    #[serde(default)]
    pub vectors: Option<Effect>,
    /// If the labeled documents came from a [`Suggester`](crate::Suggester), the verdicts on its random picks.
    #[serde(default)]
    pub random: Option<Hits>,
    /// If the labels were not drawn in proportion to the classes, each class's share of the corpus.
    #[serde(default)]
    pub shares: Option<Vec<f64>>,
    /// The verdicts on copies and near-copies of other labeled documents.
    #[serde(default)]
    pub copies: usize,
    /// With several labels a document, the verdicts on each label, and on whole documents.
    #[serde(default)]
    pub tags: Option<(TagCounts, Hits)>,
    /// The model's documents when the oldest verdict was made. Version 1 did not count them.
    #[serde(default)]
    pub(crate) documents: usize,
}

/// The expected accuracy on documents like the corpus's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Accuracy {
    /// The share of right answers.
    pub value: f64,
    /// Its 95% interval.
    pub interval: (f64, f64),
    /// The verdicts that it rests on.
    pub hits: Hits,
}

impl Estimate {
    /// Over all classes. With several labels, a document is right if all of them are.
    pub fn overall(&self) -> Hits {
        self.tags.as_ref().map_or_else(|| self.classes.iter().copied().sum(), |tags| tags.1)
    }

    /// The accuracy by the random picks if there are any, or else by all verdicts, with each class at its share.
    pub fn accuracy(&self) -> Accuracy {
        if let Some(hits) = self.random {
            let interval = wilson(hits.share(), PICKS_INDEPENDENCE * hits.total as f64);
            return Accuracy { value: hits.share(), interval, hits };
        }
        let hits = self.overall();
        let (value, worth) =
            if self.shares.is_some() { self.weighted(&self.classes) } else { (hits.share(), hits.total as f64) };
        let distinct = 1.0 - self.copies.min(hits.total) as f64 / hits.total.max(1) as f64;
        Accuracy { value, interval: wilson(value, INDEPENDENCE * distinct * worth), hits }
    }

    /// The share of right verdicts with each class at its share, and how many verdicts of equal weight that is worth.
    pub(crate) fn weighted(&self, classes: &[Hits]) -> (f64, f64) {
        let (mut right, mut all, mut squares) = (0.0, 0.0, 0.0);
        for (class, hits) in classes.iter().enumerate().filter(|(_, hits)| hits.total > 0) {
            let weight = self.shares.as_ref().map_or(1.0, |shares| shares[class] / hits.total as f64);
            right += weight * hits.right as f64;
            all += weight * hits.total as f64;
            squares += weight * weight * hits.total as f64;
        }
        if squares > 0.0 { (right / all, all * all / squares) } else { (0.0, 0.0) }
    }

    /// Whether enough labels were held out for the accuracy to mean something.
    pub fn is_telling(&self) -> bool {
        self.accuracy().hits.total >= FEWEST
    }
}

/// The held-out verdicts, beside those of a fit without something: the unlabeled text, or the vectors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Effect {
    /// The score without it.
    pub without: Hits,
    /// Verdicts that it put right.
    pub fixed: usize,
    /// Verdicts that it made wrong.
    pub broken: usize,
    #[serde(default)]
    pub(crate) weighted: Option<f64>,
}

impl Effect {
    pub(crate) fn add(&mut self, right: bool, right_without: bool) {
        self.without.add(right_without);
        self.fixed += usize::from(right && !right_without);
        self.broken += usize::from(!right && right_without);
    }

    /// The accuracy without it, reckoned as [`Estimate::accuracy`] is.
    pub fn accuracy_without(&self) -> f64 {
        self.weighted.unwrap_or(self.without.share())
    }

    /// Whether it helped, or `None` if the difference could be chance (McNemar's test, at 5%).
    pub fn helped(&self) -> Option<bool> {
        let (fixed, broken) = (self.fixed as f64, self.broken as f64);
        ((fixed - broken).abs() - 1.0 > Z * (fixed + broken).sqrt()).then_some(fixed > broken)
    }
}
