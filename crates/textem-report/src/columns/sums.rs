//! Some documents' values for each topic or class, added up, with a few of those documents.

use std::sync::Arc;

use crate::quotes::Quote;

/// A bin has up to so many examples of each topic or class.
const EXAMPLES: usize = 3;

/// The values of one text's parts, added up.
#[derive(Default)]
pub struct Parts {
    pub documents: usize,
    /// Each sum, with the variance that is left in it.
    values: Vec<[f64; 2]>,
}

impl Parts {
    /// Adds a document's values, each with its variance.
    pub fn add(&mut self, values: impl Iterator<Item = [f64; 2]>) {
        self.documents += 1;
        for (place, [value, variance]) in values.enumerate() {
            match self.values.get_mut(place) {
                Some(sum) => *sum = [sum[0] + value, sum[1] + variance],
                None => self.values.push([value, variance]),
            }
        }
    }
}

/// A document, or all the parts of one that was split. Only whole texts are independent of each other.
#[derive(Default)]
pub struct Text {
    pub all: Parts,
    /// Those whose labels can check a classifier.
    pub labeled: Parts,
    /// Each with its topic or class.
    pub examples: Vec<(usize, Example)>,
}

/// A document that counts toward a share.
#[derive(Clone)]
pub struct Example {
    /// The highest are kept.
    pub rank: f32,
    /// Its share of the topic or probability of the class, or `None` if that is its label.
    pub share: Option<f32>,
    pub quote: Arc<Quote>,
}

/// What the means of values from 0 to 1, and their variances, are computed from.
#[derive(Clone, Default)]
pub struct Moments {
    pub documents: usize,
    pub texts: usize,
    /// Σ m², where a text has m parts.
    squared_sizes: f64,
    /// Σ y, Σ (y² + v) and Σ m y, where a text's parts add up to y, with the variance v.
    values: Vec<[f64; 3]>,
}

impl Moments {
    pub fn add(&mut self, parts: &Parts) {
        let size = parts.documents as f64;
        self.documents += parts.documents;
        self.texts += usize::from(parts.documents > 0);
        self.squared_sizes += size * size;
        self.include(parts.values.iter().map(|&[sum, variance]| [sum, sum * sum + variance, size * sum]));
    }

    fn merge(&mut self, other: &Self) {
        (self.documents, self.texts) = (self.documents + other.documents, self.texts + other.texts);
        self.squared_sizes += other.squared_sizes;
        self.include(other.values.iter().copied());
    }

    /// These documents, less some of them.
    pub fn without(&self, part: &Self) -> Self {
        let mut rest = Self {
            documents: self.documents - part.documents,
            texts: self.texts - part.texts,
            squared_sizes: self.squared_sizes - part.squared_sizes,
            values: self.values.clone(),
        };
        rest.include(part.values.iter().map(|sums| sums.map(|sum| -sum)));
        rest
    }

    fn include(&mut self, values: impl ExactSizeIterator<Item = [f64; 3]>) {
        self.values.resize(self.values.len().max(values.len()), [0.0; 3]);
        for (sums, added) in self.values.iter_mut().zip(values) {
            *sums = [sums[0] + added[0], sums[1] + added[1], sums[2] + added[2]];
        }
    }

    /// That of no documents is 0.
    pub fn mean(&self, value: usize) -> f64 {
        self.values.get(value).map_or(0.0, |sums| sums[0] / self.documents.max(1) as f64).clamp(0.0, 1.0)
    }

    /// The number of texts of equal size that these are worth (Kish's effective sample size).
    pub fn even_texts(&self) -> f64 {
        (self.documents as f64).powi(2) / self.squared_sizes.max(1.0)
    }

    /// The variance of the mean, as a share of what it would be if each text were all 0 or all 1. `None` if the
    /// documents cannot tell.
    pub fn dispersion(&self, value: usize) -> Option<f64> {
        let (&[_, squares, sized], mean, texts) = (self.values.get(value)?, self.mean(value), self.even_texts());
        let residual = (squares - 2.0 * mean * sized + mean * mean * self.squared_sizes).max(0.0);
        let most = self.squared_sizes * mean * (1.0 - mean) * (1.0 - 1.0 / texts);
        (self.texts > 1 && most > 1e-9).then(|| (residual / most).min(1.0))
    }
}

#[derive(Clone, Default)]
pub struct Sums {
    pub all: Moments,
    pub labeled: Moments,
    /// By topic or class, the highest rank first.
    pub examples: Vec<Vec<Example>>,
}

/// Documents that have a value, or a range of values, in common.
pub struct Bin {
    pub label: String,
    pub sums: Sums,
}

impl Sums {
    pub fn documents(&self) -> usize {
        self.all.documents
    }

    pub fn add(&mut self, text: &Text) {
        self.add_with(text, EXAMPLES);
    }

    /// Keeps only so many `examples` of each topic or class.
    pub fn add_with(&mut self, text: &Text, examples: usize) {
        self.all.add(&text.all);
        self.labeled.add(&text.labeled);
        text.examples.iter().filter(|_| examples > 0).for_each(|(of, example)| self.offer(*of, example, examples));
    }

    pub fn merge(&mut self, other: &Self) {
        self.all.merge(&other.all);
        self.labeled.merge(&other.labeled);
        for (of, examples) in other.examples.iter().enumerate() {
            examples.iter().for_each(|example| self.offer(of, example, EXAMPLES));
        }
    }

    fn offer(&mut self, of: usize, example: &Example, most: usize) {
        self.examples.resize_with(self.examples.len().max(of + 1), Vec::new);
        let kept = &mut self.examples[of];
        let place = kept.partition_point(|other| other.rank >= example.rank);
        if place < most && kept.iter().all(|other| other.quote.text != example.quote.text) {
            kept.insert(place, example.clone());
            kept.truncate(most);
        }
    }

    pub fn bin(self, label: String) -> Bin {
        Bin { label, sums: self }
    }
}

impl<'a> std::iter::Sum<&'a Self> for Sums {
    fn sum<I: Iterator<Item = &'a Self>>(parts: I) -> Self {
        let mut total = Self::default();
        parts.for_each(|part| total.merge(part));
        total
    }
}

#[cfg(test)]
impl Text {
    /// One whose parts have these values, with no variance.
    pub fn of(values: &[f64]) -> Self {
        let mut text = Self::default();
        values.iter().for_each(|&value| text.all.add([[value, 0.0]].into_iter()));
        text
    }
}
