//! Scores and probabilities, for one document or many.

use std::borrow::Cow;

use rayon::prelude::*;
use textem_corpus::{Body, Corpus, DataError, Job, Record, Row, Vectors};
use textem_math::{ExactSum, best, log_sum_exp, logistic, softmax, top};

use super::{NaiveBayes, Parameters};
use crate::training::{Several, Trace};
use crate::{ModelError, Result, Targets, Verdict};

/// What a model makes of one document.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// Each class's score, whose softmax gives the probabilities. For the textbook methods it is ln P(c, x).
    pub scores: Vec<f64>,
    /// Each class's probability. They sum to 1, unless a document may have several labels.
    pub probabilities: Vec<f64>,
    /// If it may, those that it gets, the likeliest first. Each score is then the log odds of its label.
    pub labels: Option<Vec<usize>>,
    /// The number of different words that the model knew. With none, and no vector, the probabilities are the class shares.
    pub known_words: usize,
}

impl Prediction {
    /// The likeliest class; of equals, the first.
    pub fn class(&self) -> usize {
        best(self.scores.iter().copied())
    }

    /// The likeliest class's probability.
    pub fn probability(&self) -> f64 {
        self.probabilities[self.class()]
    }

    /// The `count` likeliest classes, in order.
    pub fn ranked(&self, count: usize) -> Vec<usize> {
        top(self.scores.iter().copied(), count)
    }

    /// The logs of the probabilities, with no cutoff, so they still rank documents where those round to 0 or 1.
    pub fn log_probabilities(&self) -> Vec<f64> {
        if self.labels.is_some() {
            return self.scores.iter().map(|&score| score - log_sum_exp(&[0.0, score], None)).collect();
        }
        let total = log_sum_exp(&self.scores, None);
        self.scores.iter().map(|score| score - total).collect()
    }
}

impl NaiveBayes {
    /// Classifies a text.
    ///
    /// # Panics
    ///
    /// If the model has [`Vectors`](crate::Vectors) and cannot make this text's. [`NaiveBayes::predict_all`] returns
    /// that as an error.
    pub fn predict_text(&self, text: &str) -> Prediction {
        let document = match self.lexicon.vectors() {
            Some(_) => self.lexicon.encoder().encode(&Record::new(text)).unwrap_or_else(|error| panic!("{error}")),
            None => self.lexicon.encode_text(text),
        };
        self.predict_known(document.row())
    }

    /// Fails unless a row is over the model's words, and has a vector if and only if the model uses one.
    pub(super) fn check(&self, row: Row<'_>) -> Result<()> {
        self.lexicon.check(row)?;
        let (document, size) = (|| "given".to_owned(), row.vector().len());
        match self.lexicon.vectors().map_or(0, Vectors::dimensions) {
            wanted if wanted == size => Ok(()),
            _ if size == 0 => Err(textem_corpus::Error::from(DataError::NoVector { document: document() }).into()),
            wanted => {
                Err(textem_corpus::Error::from(DataError::VectorSize { document: document(), size, wanted }).into())
            }
        }
    }

    /// Classifies counts over the model's own words, as an encoder of its [`lexicon`](Self::lexicon) gives them.
    pub fn predict(&self, row: Row<'_>) -> Result<Prediction> {
        self.check(row)?;
        Ok(self.predict_known(row))
    }

    /// Classifies texts or counts in parallel. Counted words are matched by name, if they have names.
    pub fn predict_all(&self, records: &[Record]) -> Result<Vec<Prediction>> {
        let mut records = Cow::from(records);
        if self.lexicon.vectors().is_some() {
            self.lexicon.embed(records.to_mut(), &Job::default())?;
        }
        let predictions = records.par_iter().with_min_len(64).map_init(
            || self.lexicon.encoder(),
            |encoder, record| Ok(self.predict_known(encoder.encode(record)?.row())),
        );
        predictions.collect::<Vec<_>>().into_iter().collect()
    }

    /// Σ_labeled Σ_c r_c ln P(c, x) + Σ_unlabeled ln Σ_c P(c, x), for a textbook model and a corpus over its words.
    pub fn log_likelihood(&self, corpus: &Corpus, targets: &Targets) -> Result<f64> {
        let Parameters::Textbook(logs, _) = &self.parameters else {
            return Err(ModelError::NoLikelihood.into());
        };
        let targets = targets.checked(&self.classes, corpus)?;
        if corpus.vocabulary() != self.lexicon.vocabulary() || targets.classes.len() > self.classes.len() {
            return Err(ModelError::OtherCorpus.into());
        }
        let (mut total, mut joints) = (ExactSum::default(), logs.words.blank_row());
        let mut labeled = targets.by_document().peekable();
        corpus.for_each_row(|number, row| {
            logs.joints(row, &mut joints);
            total.add(match labeled.next_if(|labels| labels[0].document == number) {
                Some(labels) => labels.iter().map(|label| label.weight * joints[label.class]).sum(),
                None => log_sum_exp(&joints[..self.classes.len()], self.params.method.options().bayes.cutoff),
            });
        })?;
        Ok(total.value())
    }

    pub(crate) fn predict_known(&self, row: Row<'_>) -> Prediction {
        let (scores, cutoff) = match &self.parameters {
            Parameters::Textbook(logs, _) => {
                let mut joints = logs.words.blank_row();
                logs.joints(row, &mut joints);
                joints.truncate(self.classes.len());
                (joints, self.params.method.options().bayes.cutoff)
            }
            Parameters::Auto(linear, _) => (linear.scores(row, self.is_multi_label()), None),
        };
        let mut probabilities = scores.clone();
        match self.training.several {
            Some(_) => probabilities.iter_mut().for_each(|score| *score = logistic(*score)),
            None => _ = softmax(&mut probabilities, cutoff),
        }
        let labels = self.training.several.map(|several| chosen(&probabilities, several));
        Prediction { scores, probabilities, labels, known_words: row.ids.len() }
    }
}

impl NaiveBayes {
    /// Whether a document has the same words as a labeled one that the model was trained on.
    pub fn was_trained_on(&self, row: Row<'_>) -> bool {
        self.seen.find(row, || None).is_some()
    }

    /// `Some` if it was trained on this body, whose counts are `row`.
    pub(crate) fn recall(&self, row: Row<'_>, body: &Body) -> Option<Trace> {
        self.seen.find(row, || Some(self.lexicon.checksum(body)))
    }
}

/// The labels that a document gets, the likeliest first. If every labeled document had one, so does this.
pub(crate) fn chosen(probabilities: &[f64], several: Several) -> Vec<usize> {
    let mut labels: Vec<usize> =
        (0..probabilities.len()).filter(|&class| probabilities[class] >= several.threshold).collect();
    labels.sort_by(|&a, &b| probabilities[b].total_cmp(&probabilities[a]));
    if labels.is_empty() && several.untagged == 0 {
        labels.push(best(probabilities.iter()));
    }
    labels
}

impl From<&Prediction> for Verdict {
    fn from(prediction: &Prediction) -> Self {
        let class = prediction.class();
        Self { class, probability: prediction.probabilities[class] }
    }
}
