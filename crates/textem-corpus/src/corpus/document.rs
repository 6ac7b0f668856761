//! One document's sparse counts.

use serde::{Deserialize, Serialize};

use crate::vocabulary::Mark;
use crate::{DataError, Result, limits};

/// One document's counts, borrowed.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// Word ids, ascending.
    pub ids: &'a [u32],
    /// Their counts, all above 0.
    pub counts: &'a [f32],
    /// The vocabulary that they were counted over, if that is known.
    pub(crate) words: Option<Mark>,
    pub(crate) unknown: f32,
    pub(crate) vector: &'a [f32],
}

impl PartialEq for Row<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.ids, self.counts) == (other.ids, other.counts)
    }
}

impl<'a> Row<'a> {
    /// Ascending ids with their counts. A model takes them to be its own; a row from a corpus or an encoder is checked.
    pub fn new(ids: &'a [u32], counts: &'a [f32]) -> Self {
        Self { ids, counts, words: None, unknown: 0.0, vector: &[] }
    }

    /// The tokens that an [`Encoder`](crate::Encoder) left out, since its vocabulary lacks them.
    pub fn unknown(self) -> f32 {
        self.unknown
    }

    /// The document's vector, if an [`Encoder`](crate::Encoder) gave it one. Otherwise it is empty.
    pub fn vector(self) -> &'a [f32] {
        self.vector
    }

    /// Each id with its count.
    pub fn iter(self) -> impl ExactSizeIterator<Item = (u32, f32)> + Clone + 'a {
        self.ids.iter().copied().zip(self.counts.iter().copied())
    }

    /// The number of tokens.
    pub fn length(self) -> f64 {
        let (fours, rest) = self.counts.as_chunks::<4>();
        let sums =
            fours.iter().fold([0.0; 4], |sums: [f64; 4], four| std::array::from_fn(|i| sums[i] + f64::from(four[i])));
        sums.iter().sum::<f64>() + rest.iter().map(|&count| f64::from(count)).fold(0.0, |sum, count| sum + count)
    }

    /// Whether it has no known word.
    pub fn is_empty(self) -> bool {
        self.ids.is_empty()
    }

    /// Whether it has neither a word nor a vector to go by.
    pub fn is_blank(self) -> bool {
        self.is_empty() && self.vector.iter().all(|&value| value == 0.0)
    }

    /// A copy.
    pub fn to_document(self) -> Document {
        let Self { ids, counts, words, unknown, vector } = self;
        Document { ids: ids.to_vec(), counts: counts.to_vec(), words, unknown, vector: vector.to_vec() }
    }
}

/// One document's counts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Document {
    pub(crate) ids: Vec<u32>,
    pub(crate) counts: Vec<f32>,
    #[serde(skip)]
    pub(crate) words: Option<Mark>,
    #[serde(skip)]
    pub(crate) unknown: f32,
    #[serde(skip)]
    pub(crate) vector: Vec<f32>,
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        self.row() == other.row()
    }
}

impl Document {
    /// A document of (word id, count) pairs in any order. Repeated ids add up, and zeros are left out.
    pub fn new(entries: impl IntoIterator<Item = (u32, f32)>) -> Result<Self> {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by_key(|&(id, _)| id);
        let mut document = Self {
            ids: Vec::with_capacity(entries.len()),
            counts: Vec::with_capacity(entries.len()),
            ..Self::default()
        };
        for run in entries.chunk_by(|a, b| a.0 == b.0) {
            let count = run.iter().map(|&(_, count)| checked_count(count)).sum::<Result<f32>>()?;
            if count > 0.0 {
                document.ids.push(run[0].0);
                document.counts.push(count);
            }
        }
        Ok(document)
    }

    /// A document of these word ids, one for each token.
    pub fn from_tokens(mut tokens: Vec<u32>) -> Self {
        tokens.sort_unstable();
        let (ids, counts) = tokens.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as f32)).unzip();
        Self { ids, counts, ..Self::default() }
    }

    pub(crate) fn over(self, words: Mark) -> Self {
        Self { words: Some(words), ..self }
    }

    /// The counts, borrowed.
    pub fn row(&self) -> Row<'_> {
        Row { ids: &self.ids, counts: &self.counts, words: self.words, unknown: self.unknown, vector: &self.vector }
    }
}

#[inline]
pub(crate) fn checked_count(count: f32) -> Result<f32> {
    if (0.0..=limits::COUNT).contains(&count) {
        return Ok(count);
    }
    Err(DataError::CountOutOfRange { count }.into())
}
