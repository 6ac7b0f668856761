//! The words behind a class, and behind a verdict.

use std::borrow::Cow;

use rayon::prelude::*;
use textem_corpus::Row;
use textem_corpus::internal::within;
use textem_math::{Table, Top, best, top};

use super::{NaiveBayes, Parameters, Prediction};
use crate::Result;

/// A word, and how much it speaks for a class.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WordWeight<'a> {
    /// The word.
    pub word: &'a str,
    /// Above 0 for the class, and below 0 against it.
    pub weight: f64,
}

/// Why a document got its score in a class. All figures are relative to the mean over the classes, or with several
/// labels a document, are log odds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation<'a> {
    /// The prediction itself.
    pub prediction: Prediction,
    /// The class that is explained.
    pub class: usize,
    /// Its score: the bias, plus the weights of all words, plus the vector's part.
    pub score: f64,
    /// The part of the score that owes nothing to the document.
    pub bias: f64,
    /// The part that it owes to the document's vector, if the model uses one.
    pub vector: Option<f64>,
    /// Every known word of the document, from the most for the class to the most against it.
    pub words: Vec<WordWeight<'a>>,
}

impl Explanation<'_> {
    /// Keeps the `count` words that weigh most, for or against, in that order. Returns the weight of the others.
    pub fn keep_strongest(&mut self, count: usize) -> f64 {
        let strongest = top(self.words.iter().map(|word| word.weight.abs()), count);
        let kept = strongest
            .iter()
            .map(|&place| WordWeight { weight: std::mem::take(&mut self.words[place].weight), ..self.words[place] })
            .collect();
        std::mem::replace(&mut self.words, kept).iter().fold(0.0, |sum, word| sum + word.weight)
    }
}

fn lead<T: Copy + Into<f64>>(values: &[T], class: usize) -> f64 {
    values[class].into() - mean(values)
}

fn mean<T: Copy + Into<f64>>(values: &[T]) -> f64 {
    values.iter().map(|&value| value.into()).sum::<f64>() / values.len() as f64
}

impl NaiveBayes {
    /// Splits a document's score in a class, by default the likeliest, among its words.
    pub fn explain(&self, row: Row<'_>, class: Option<usize>) -> Result<Explanation<'_>> {
        let prediction = self.predict(row)?;
        let class = class.unwrap_or_else(|| prediction.class());
        within("class", class, 0..=self.classes.len() - 1)?;
        let mut vector = self.lexicon.vectors().map(|_| 0.0);
        let (bias, weights): (f64, Vec<f64>) = match &self.parameters {
            _ if row.is_blank() && self.is_multi_label() => (prediction.scores[class], Vec::new()),
            _ if row.is_blank() => (lead(&prediction.scores, class), Vec::new()),
            Parameters::Textbook(logs, _) => {
                let weight = |(id, count)| f64::from(count) * lead(logs.words.values(id as usize), class);
                (lead(&logs.prior, class), row.iter().map(weight).collect())
            }
            Parameters::Auto(linear, _) => {
                // These weights are centered already. Of merged classes, the part that speaks loudest explains it.
                let ((scores, scale), mut values) = (linear.column_scores(row, self.is_multi_label()), Vec::new());
                let columns = linear.columns_of(class);
                let column = columns[best(columns.iter().map(|&column| scores[column]))];
                linear.weighting.weigh(row, &mut values);
                vector = linear.vector_part(row, column).map(|part| scale * part);
                let weight =
                    |(&id, value)| scale * f64::from(value) * f64::from(linear.weights.at(id as usize, column));
                let bias = scale * f64::from(linear.bias[column]) + (prediction.scores[class] - scores[column]);
                (bias, row.ids.iter().zip(values).map(weight).collect())
            }
        };
        let named = |(&id, weight)| WordWeight { word: self.lexicon.vocabulary().word(id), weight };
        let mut words: Vec<_> = row.ids.iter().zip(weights).map(named).collect();
        words.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let score = bias + vector.unwrap_or(0.0) + words.iter().map(|word| word.weight).sum::<f64>();
        Ok(Explanation { prediction, class, score, bias, vector, words })
    }

    /// For each class, up to `count` words that most set it apart: those that favor it strongly and are not rare.
    /// A word's weight is its lead over the mean of the classes.
    pub fn telling_words(&self, count: usize) -> Vec<Vec<WordWeight<'_>>> {
        const CLASSES_AT_ONCE: usize = 64;
        let (vocabulary, classes) = (self.lexicon.vocabulary(), self.classes.len());
        let mean_of = |word| match &self.parameters {
            Parameters::Textbook(logs, _) => mean(logs.words.values(word)),
            Parameters::Auto(..) => 0.0,
        };
        let means: Vec<f64> = (0..vocabulary.len()).into_par_iter().map(mean_of).collect();
        let weights = if let Parameters::Auto(linear, _) = &self.parameters {
            linear.class_weights()
        } else {
            Cow::Owned(Table::zeros(0, 0).into())
        };
        let groups = (0..classes).into_par_iter().step_by(CLASSES_AT_ONCE).flat_map_iter(|first| {
            let mut tops = vec![Top::new(count); CLASSES_AT_ONCE.min(classes - first)];
            for (id, word) in vocabulary.iter().enumerate() {
                match &self.parameters {
                    Parameters::Textbook(logs, _) => {
                        for (top, log) in tops.iter_mut().zip(&logs.words.values(id)[first..]) {
                            let weight = log - means[id];
                            if weight > 0.0 {
                                top.offer(weight * weight * (0.5 * log).exp(), || WordWeight { word, weight });
                            }
                        }
                    }
                    Parameters::Auto(linear, memory) => {
                        let reach = f64::from(linear.weighting.0[id]) * f64::from(memory.frequencies[id]).sqrt().sqrt();
                        weights.for_each_in(id, first..first + tops.len(), |class, weight| {
                            if weight > 0.0 {
                                tops[class - first]
                                    .offer(f64::from(weight) * reach, || WordWeight { word, weight: weight.into() });
                            }
                        });
                    }
                }
            }
            tops.into_iter().map(|top| top.into_sorted().into_iter().map(|(_, word)| word).collect())
        });
        groups.collect()
    }
}
