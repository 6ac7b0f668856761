//! Some documents' shares of each topic or class, added up.

use serde::Serialize;

/// The page holds shares as whole parts of this.
const WHOLE: f64 = 100_000.0;

#[derive(Clone, Default)]
pub struct Sums {
    pub documents: usize,
    shares: Vec<f64>,
}

/// Documents that have a value, or a range of values, in common.
#[derive(Serialize)]
pub struct Bin {
    pub label: String,
    pub documents: usize,
    /// The mean share of each topic or class. Empty if there is no document.
    shares: Vec<u32>,
}

impl Sums {
    pub fn add(&mut self, shares: &[f32]) {
        self.include(1, shares, 1.0);
    }

    pub fn merge(&mut self, other: &Self) {
        self.include(other.documents, &other.shares, 1.0);
    }

    /// These documents, less some of them.
    pub fn without(&self, part: &Self) -> Self {
        let mut rest = Self { documents: self.documents - part.documents, shares: self.shares.clone() };
        rest.include(0, &part.shares, -1.0);
        rest
    }

    fn include<T: Copy + Into<f64>>(&mut self, documents: usize, shares: &[T], sign: f64) {
        self.documents += documents;
        self.shares.resize(self.shares.len().max(shares.len()), 0.0);
        self.shares.iter_mut().zip(shares).for_each(|(sum, &share)| *sum += sign * share.into());
    }

    pub fn bin(&self, label: String) -> Bin {
        let shares = self.shares.iter().map(|sum| (WHOLE * sum / self.documents as f64).round() as u32);
        Bin { label, documents: self.documents, shares: shares.collect() }
    }
}

impl<'a> std::iter::Sum<&'a Self> for Sums {
    fn sum<I: Iterator<Item = &'a Self>>(parts: I) -> Self {
        let mut total = Self::default();
        parts.for_each(|part| total.merge(part));
        total
    }
}
