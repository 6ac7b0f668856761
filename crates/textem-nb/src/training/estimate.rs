//! How well a fit does on labels that were hidden from it.

use serde::{Deserialize, Serialize};

/// The normal quantile of a 95% interval.
const Z: f64 = 1.96;
/// Held-out verdicts share most of their training labels, and come from models that differ a little from the final
/// one. They count as this share of as many independent ones.
const INDEPENDENCE: f64 = 1.0 / 3.0;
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

fn wilson(share: f64, count: f64) -> (f64, f64) {
    let center = (count * share + Z * Z / 2.0) / (count + Z * Z);
    let radius = Z * (count * share * (1.0 - share) + Z * Z / 4.0).sqrt() / (count + Z * Z);
    ((center - radius).max(0.0), (center + radius).min(1.0))
}

/// Each label's verdict by a fit that had it hidden.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// By given class. A class's only label is never hidden, so its total is 0.
    pub classes: Vec<Hits>,
    /// What the unlabeled documents did, if there were any.
    pub unlabeled: Option<Effect>,
}

impl Estimate {
    /// Over all classes.
    pub fn overall(&self) -> Hits {
        self.classes.iter().copied().sum()
    }

    /// Whether enough labels were held out for the accuracy to mean something.
    pub fn is_telling(&self) -> bool {
        self.overall().total >= FEWEST
    }
}

/// The held-out verdicts, beside those of a linear classifier that saw only the labeled documents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Effect {
    /// The score of the labels alone.
    pub without: Hits,
    /// Verdicts that the unlabeled text put right.
    pub fixed: usize,
    /// Verdicts that it made wrong.
    pub broken: usize,
}

impl Effect {
    /// Whether the unlabeled text helped, or `None` if the difference could be chance (McNemar's test, at 5%).
    pub fn helped(&self) -> Option<bool> {
        let (fixed, broken) = (self.fixed as f64, self.broken as f64);
        ((fixed - broken).abs() - 1.0 > Z * (fixed + broken).sqrt()).then_some(fixed > broken)
    }
}
