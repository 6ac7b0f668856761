//! A model's verdicts on a stream of documents, beside their given labels.

mod judging;
mod several;

use std::collections::BTreeMap;

use textem_corpus::{Cell, Record};

use crate::{Hits, TagCounts, Verdict};

/// Probabilities are counted in this many equal bins.
const STEPS: usize = 100;

/// Scores on the labeled documents, and the documents to look at again.
///
/// A document that the model was trained on is scored by a fit that had it hidden, or not at all.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Evaluation {
    /// The model's classes, and then the given labels that it does not have.
    pub classes: Vec<Cell>,
    /// The number of scored documents for each (given, predicted) pair that has any.
    pub confusion: BTreeMap<(usize, usize), usize>,
    /// Scored documents that the model was trained on, judged by a fit that had them hidden.
    pub held_out: usize,
    /// Labeled documents that were not scored, since every fit was trained on them.
    pub left_out: usize,
    /// The number of unlabeled documents predicted for each of the model's classes.
    pub unlabeled: Vec<usize>,
    /// Documents whose label is [a typo](crate::NaiveBayes::meant_class), and then those that the model puts in
    /// another class, the surest first.
    pub mislabeled: Vec<Doubt>,
    /// How many of those there are, listed or not.
    pub mislabeled_total: usize,
    /// The unlabeled documents and then the scored ones, each with the least sure first. Those with no text are left out.
    pub least_certain: Vec<Doubt>,
    /// With several labels a document, the verdicts on each. A document is then right if all its labels are, and the
    /// confusion pairs each label that was missed with each that was added.
    pub tags: Option<TagCounts>,
    bins: Vec<(Hits, f64)>,
    /// The same bins' verdicts on documents that fit a class, which are those that a threshold lets through.
    familiar: Vec<Hits>,
}

/// A document with the model's verdict.
#[derive(Clone, Debug)]
pub struct Doubt {
    /// The document, with its given label.
    pub record: Record,
    /// What the model says.
    pub verdict: Verdict,
}

/// What the model makes of one document of a stream.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judged {
    /// The model's classes that its label names.
    pub labels: Vec<usize>,
    /// The classes that the model gives it. If it has a label and was trained on, a fit that had it hidden answers.
    pub answers: Vec<usize>,
    /// The likeliest of those.
    pub verdict: Verdict,
    /// The cells of [`Evaluation::confusion`] that it counts in.
    pub cells: Vec<(usize, usize)>,
    /// Whether it has a label, which the verdict did not know.
    pub(crate) is_scored: bool,
    pub(crate) was_trained_on: bool,
    /// The model's own.
    pub(crate) probabilities: Vec<f64>,
    /// Some classes with their probabilities, from the same fit as the verdict.
    pub(crate) known: Vec<(usize, f64)>,
}

/// The scores of one class. A ratio of nothing is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClassScores {
    /// The documents that have it as their label.
    pub given: usize,
    /// The documents predicted for it.
    pub predicted: usize,
    /// The share of those predicted that are right.
    pub precision: f64,
    /// The share of those given that were found.
    pub recall: f64,
    /// The harmonic mean of the two.
    pub f1: f64,
}

impl ClassScores {
    pub(crate) fn of([given, predicted, right]: [usize; 3]) -> Self {
        let of = |total| Hits { right, total }.share();
        Self { given, predicted, precision: of(predicted), recall: of(given), f1: 2.0 * of(given + predicted) }
    }

    /// Over the classes that were given or predicted.
    pub(crate) fn mean_f1(mut scores: Vec<Self>) -> f64 {
        scores.retain(|scores| scores.given + scores.predicted > 0);
        scores.iter().map(|scores| scores.f1).sum::<f64>() / scores.len().max(1) as f64
    }
}

/// The verdicts whose probability lies in one tenth of the range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bin {
    /// The bin's lower end.
    pub from: f64,
    /// The verdicts' mean probability.
    pub probability: f64,
    /// How many were right.
    pub hits: Hits,
}

/// What is left if the model abstains below a threshold. Any above 0 also leaves out the documents that fit no class.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coverage {
    /// The least probability that gets an answer.
    pub threshold: f64,
    /// The share of documents that get one.
    pub coverage: f64,
    /// How many of the answers are right.
    pub hits: Hits,
}

impl Evaluation {
    /// The right verdicts among all scored.
    pub fn hits(&self) -> Hits {
        self.bins.iter().map(|bin| bin.0).sum()
    }

    /// The share of right verdicts.
    pub fn accuracy(&self) -> f64 {
        self.hits().share()
    }

    /// A 95% interval for the accuracy. It is wider if most verdicts come from cross-validation.
    pub fn interval(&self) -> (f64, f64) {
        let hits = self.hits();
        if 2 * self.held_out > hits.total { hits.held_out_interval() } else { hits.interval() }
    }

    /// Precision, recall and F1 for each of [`Evaluation::classes`].
    pub fn class_scores(&self) -> Vec<ClassScores> {
        if let Some(tags) = &self.tags {
            return tags.class_scores();
        }
        let mut counts = vec![[0; 3]; self.classes.len()];
        for (&(given, predicted), count) in &self.confusion {
            counts[given][0] += count;
            counts[predicted][1] += count;
            counts[given][2] += if given == predicted { *count } else { 0 };
        }
        counts.into_iter().map(ClassScores::of).collect()
    }

    /// One cell of the confusion matrix.
    pub fn confused(&self, given: usize, predicted: usize) -> usize {
        self.confusion.get(&(given, predicted)).copied().unwrap_or(0)
    }

    /// The mean F1 of the classes that were given or predicted.
    pub fn macro_f1(&self) -> f64 {
        ClassScores::mean_f1(self.class_scores())
    }

    /// Claimed against observed accuracy, in those of ten equal bins that have any verdict.
    pub fn reliability(&self) -> Vec<Bin> {
        let bins = (0..).zip(self.bins.chunks(STEPS / 10)).map(|(tenth, steps)| {
            let hits: Hits = steps.iter().map(|step| step.0).sum();
            let probability = steps.iter().map(|step| step.1).sum::<f64>() / hits.total as f64;
            Bin { from: f64::from(tenth) / 10.0, probability, hits }
        });
        bins.filter(|bin| bin.hits.total > 0).collect()
    }

    /// The expected calibration error: the mean gap between claimed and observed accuracy over those bins.
    pub fn calibration_error(&self) -> f64 {
        let gap = |bin: &Bin| (bin.probability * bin.hits.total as f64 - bin.hits.right as f64).abs();
        self.reliability().iter().map(gap).sum::<f64>() / self.hits().total.max(1) as f64
    }

    /// Accuracy against coverage, for the thresholds 0, 0.01, ..., 0.99.
    pub fn coverage(&self) -> Vec<Coverage> {
        let scored = self.hits().total.max(1) as f64;
        let at = |step: usize| {
            let hits = if step == 0 { self.hits() } else { self.familiar[step..].iter().copied().sum() };
            Coverage { threshold: step as f64 / STEPS as f64, coverage: hits.total as f64 / scored, hits }
        };
        (0..self.bins.len()).map(at).collect()
    }

    fn score(&mut self, given: usize, Verdict { class, probability }: Verdict, is_familiar: bool) {
        *self.confusion.entry((given, class)).or_default() += 1;
        self.count(given == class, probability, is_familiar);
    }

    fn count(&mut self, is_right: bool, probability: f64, is_familiar: bool) {
        let step = ((probability * STEPS as f64) as usize).min(STEPS - 1);
        if is_familiar {
            self.familiar[step].add(is_right);
        }
        let (hits, claimed) = &mut self.bins[step];
        hits.add(is_right);
        *claimed += probability;
    }
}
