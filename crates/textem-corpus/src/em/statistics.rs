//! What a pass learns from the documents.

use serde::{Deserialize, Serialize};
use textem_math::{ExactSum, Real, Tally};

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
    pub fn zeros(shape: Shape) -> Self {
        Self { words: Tally::zeros(shape.words, shape.columns), sums: vec![ExactSum::default(); shape.sums] }
    }

    /// Their size.
    pub fn shape(&self) -> Shape {
        let (words, columns) = self.words.shape();
        Shape { words, columns, sums: self.sums.len() }
    }

    /// Moves all of `other`, which must have the same shape, into these, and leaves it empty.
    pub fn merge(&mut self, other: &mut Self) {
        self.words.absorb(&mut other.words);
        self.sums.iter_mut().zip(&mut other.sums).for_each(|(sum, other)| sum.merge(std::mem::take(other)));
    }
}
