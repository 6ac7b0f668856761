//! What a pass learns from the documents.

use serde::{Deserialize, Serialize};
use textem_math::{ExactSum, Real, Tallies, Tally};

/// The size of [`Statistics`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Rows of the word table.
    pub words: usize,
    /// Columns of the word table: topics or classes.
    pub columns: usize,
    /// Other sums.
    pub sums: usize,
}

/// Sums over documents. They add exactly, in any order.
#[derive(Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Statistics<T: Real> {
    /// Expected counts, one row a word.
    pub words: Tally<T>,
    /// Whatever else the method adds up.
    pub sums: Vec<ExactSum>,
}

impl<T: Real> Statistics<T> {
    /// The statistics of no documents.
    pub(crate) fn zeros(shape: Shape) -> Self {
        Self { words: Tally::zeros(shape.words, shape.columns), sums: vec![ExactSum::default(); shape.sums] }
    }

    /// Moves all of `other`, which must have the same shape, into these, and leaves it empty.
    #[cfg(feature = "cluster")]
    pub(crate) fn merge(&mut self, other: &mut Self) {
        self.words.absorb(&mut other.words);
        self.sums.iter_mut().zip(&mut other.sums).for_each(|(sum, other)| sum.merge(std::mem::take(other)));
    }
}

/// The statistics of a whole pass.
pub struct Totals<'a, T: Real> {
    /// Expected counts, one row a word. The threads' tallies are added up only as they are read, which saves a trip
    /// through memory.
    pub words: Tallies<'a, T>,
    /// The other sums.
    pub sums: Vec<f64>,
}

impl<'a, T: Real> Totals<'a, T> {
    pub(crate) fn of(parts: &'a mut [Statistics<T>]) -> Self {
        let sum = |index: usize| {
            let mut total = ExactSum::default();
            parts.iter().for_each(|part| total.merge(part.sums[index]));
            total.value()
        };
        let sums = (0..parts[0].sums.len()).map(sum).collect();
        Self { words: Tallies(parts.iter_mut().map(|part| &mut part.words).collect()), sums }
    }
}
