//! A fitted classifier: one weight for each word and class, and a bias for each class.

mod explain;
mod familiarity;
mod file;
mod predict;
mod rename;

use std::collections::HashMap;
use std::sync::Arc;

use textem_corpus::internal::{LABEL_SEPARATORS, require};
use textem_corpus::{Cell, Embed, Lexicon, class_key};
use textem_math::Table;

pub use explain::{Explanation, WordWeight};
pub use familiarity::{UNFAMILIAR, Uncovered};
pub use predict::Prediction;
pub(crate) use predict::chosen;
pub(crate) use rename::summed;

use crate::auto::{Linear, Memory};
use crate::textbook::{Counts, Logs};
use crate::training::{Seen, is_empty_list, split};
use crate::{BayesParams, Method, NbParams, Result, Training};

/// The log of a given probability of 0. It is finite, so that scores can still be compared.
const LOG_OF_ZERO: f64 = -1e6;

/// A fitted classifier, with all that it needs to read new text.
#[derive(Clone, PartialEq)]
pub struct NaiveBayes {
    pub(crate) params: NbParams,
    pub(crate) lexicon: Arc<Lexicon>,
    pub(crate) classes: Vec<Cell>,
    class_numbers: HashMap<String, usize>,
    pub(crate) parameters: Parameters,
    pub(crate) training: Training,
    pub(crate) seen: Seen,
}

/// What predicts, and what an update needs.
#[derive(Clone, PartialEq)]
#[allow(clippy::large_enum_variant)]
pub(crate) enum Parameters {
    Textbook(Logs, Option<Counts>),
    Auto(Linear, Memory),
}

impl NaiveBayes {
    pub(crate) fn new(
        params: NbParams,
        lexicon: Arc<Lexicon>,
        classes: Vec<Cell>,
        parameters: Parameters,
        training: Training,
        seen: Seen,
    ) -> Self {
        let class_numbers =
            classes.iter().enumerate().rev().map(|(number, class)| (class_key(class), number)).collect();
        Self { params, lexicon, classes, class_numbers, parameters, training, seen }
    }

    /// A textbook model with given probabilities: P(c), and P(w|c) as one list for each class.
    /// Each distribution must sum to 1. For `cutoff`, see [`BayesParams::cutoff`].
    pub fn from_parameters(
        lexicon: Lexicon,
        classes: Vec<Cell>,
        prior: &[f64],
        word_given_class: &[impl AsRef<[f64]> + Sync],
        cutoff: Option<f64>,
    ) -> Result<Self> {
        let params = NbParams::new(Method::Supervised(BayesParams { cutoff, ..BayesParams::default() })).check()?.0;
        let words = lexicon.vocabulary().len();
        let is_distribution = |values: &[f64], length: usize| {
            values.len() == length
                && values.iter().all(|&value| value >= 0.0)
                && (values.iter().sum::<f64>() - 1.0).abs() < 1e-6
        };
        let range = |length| format!("{length} probabilities that sum to 1");
        require("prior", "others", is_distribution(prior, classes.len()), range(classes.len()))?;
        let is_sound = word_given_class.len() == classes.len()
            && word_given_class.iter().all(|row| is_distribution(row.as_ref(), words));
        require("word_given_class", "others", is_sound, range(words) + " for each class")?;
        let log = |probability: f64| probability.ln().clamp(LOG_OF_ZERO, 0.0);
        let words = Table::from_fn(words, classes.len(), |word, row| {
            row.iter_mut().zip(word_given_class).for_each(|(cell, given)| *cell = log(given.as_ref()[word]));
        });
        let parameters = Parameters::Textbook(Logs { words, prior: prior.iter().copied().map(log).collect() }, None);
        let training = Training { class_sizes: vec![0; classes.len()], ..Training::default() };
        Ok(Self::new(params, Arc::new(lexicon), classes, parameters, training, Seen::default()))
    }

    /// The classes, in the order of every list of scores.
    pub fn classes(&self) -> &[Cell] {
        &self.classes
    }

    /// The number of the class that a label names, whatever its letter case and spacing.
    pub fn class_of(&self, label: &Cell) -> Option<usize> {
        self.class_numbers.get(&class_key(label)).copied()
    }

    /// Whether it gives a document any number of labels, each with its own probability.
    pub fn is_multi_label(&self) -> bool {
        self.training.several.is_some()
    }

    /// The labels in a cell or a list, as this model reads them.
    pub fn labels_in(&self, label: &Cell) -> Vec<Cell> {
        if !self.is_multi_label() {
            return Vec::from_iter((!is_empty_list(label)).then(|| label.clone()));
        }
        let by = |separator| split(label, separator, |name| self.class_of(&name.into()).is_some());
        let known = |labels: &[Cell]| labels.iter().filter(|label| self.class_of(label).is_some()).count();
        let separators = LABEL_SEPARATORS.into_iter().filter(|&separator| label.text().contains(separator));
        separators
            .map(|separator| by(Some(separator)))
            .fold(by(None), |best, labels| if known(&labels) > known(&best) { labels } else { best })
    }

    /// The text settings and the vocabulary.
    pub fn lexicon(&self) -> &Arc<Lexicon> {
        &self.lexicon
    }

    /// The same model with this encoder, which must have the weights that it was fitted with. A loaded model needs
    /// one only if its own is no `Pretrained`, or has moved.
    pub fn with_encoder(self, encoder: impl Embed + 'static) -> Result<Self> {
        Ok(Self { lexicon: Arc::new(self.lexicon.with_encoder(encoder)?), ..self })
    }

    /// Opens its encoder now, if it has one, as [`Pretrained::reopen`](crate::Pretrained::reopen) does.
    #[cfg(feature = "encoder")]
    pub fn open_encoder(self, location: Option<&str>, job: &textem_corpus::Job) -> Result<Self> {
        match self.lexicon.vectors().and_then(textem_corpus::Vectors::identity) {
            Some(identity) => {
                let encoder = crate::Pretrained::reopen(identity, location, job)?;
                self.with_encoder(encoder)
            }
            None if location.is_some() => Err(textem_corpus::Error::from(textem_corpus::DataError::NoEncoder).into()),
            None => Ok(self),
        }
    }

    /// The same model, whose given vectors now stand in another column.
    pub fn with_vector_column(self, column: &str) -> Result<Self> {
        Ok(Self { lexicon: Arc::new(self.lexicon.with_vector_column(column)?), ..self })
    }

    /// The settings that it was fitted with.
    pub fn params(&self) -> &NbParams {
        &self.params
    }

    /// What it learned from, and how well.
    pub fn training(&self) -> &Training {
        &self.training
    }

    /// Each class's share of the documents that belong to any, as the model has it. With several labels a document,
    /// they are shares of the labeled documents, and need not add up to 1.
    pub fn prior(&self) -> Vec<f64> {
        match &self.parameters {
            Parameters::Textbook(logs, _) => logs.prior.iter().map(|log| log.exp()).collect(),
            Parameters::Auto(linear, _) => linear.shares.clone(),
        }
    }

    /// The commonest class, and the accuracy of always guessing it, on the footing of the [`Estimate`](crate::Estimate).
    pub fn baseline(&self) -> (usize, f64) {
        let shares = match &self.training.estimate {
            Some(estimate)
                if estimate.tags.is_none()
                    && estimate.random.is_none()
                    && estimate.shares.is_none()
                    && estimate.is_telling() =>
            {
                estimate.classes.iter().map(|hits| hits.total as f64 / estimate.overall().total as f64).collect()
            }
            _ => self.prior(),
        };
        let class = textem_math::best(shares.iter());
        (class, shares[class])
    }

    /// Each word's weight in a class. For the textbook methods that is ln P(w|c).
    pub fn word_weights(&self, class: usize) -> Vec<f64> {
        match &self.parameters {
            Parameters::Textbook(logs, _) => logs.words.iter().map(|row| row[class]).collect(),
            Parameters::Auto(linear, _) => {
                let columns = linear.columns_of(class);
                (0..linear.weights.rows())
                    .map(|word| {
                        columns.iter().map(|&column| linear.weights.at(word, column)).fold(f32::MIN, f32::max).into()
                    })
                    .collect()
            }
        }
    }
}

impl std::fmt::Debug for NaiveBayes {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (classes, words) = (self.classes.len(), self.lexicon.vocabulary().len());
        write!(formatter, "NaiveBayes({}, {classes} classes, {words} words)", self.params.method)
    }
}
