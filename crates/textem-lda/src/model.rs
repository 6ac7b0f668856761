//! A fitted topic model.

use std::sync::{Arc, OnceLock};

use nalgebra::DMatrix;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use textem_corpus::internal::within;
use textem_corpus::{Epoch, Lexicon, SettingError, Vocabulary, class_key, limits};
use textem_math::{Table, kernels, padded};

use crate::params::PRIORS;
use crate::vem::{LOG_OF_ZERO, WordWeights};
use crate::{DataError, Result};

/// A topic that comes without counts is taken to have seen so many tokens, which is the weight that an update gives it.
pub(crate) const TOKENS_PER_TOPIC: f64 = 10_000.0;

/// Which method a model's topics come from, and so how it infers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// The collapsed method, or MALLET's sampler.
    Collapsed,
    /// Variational EM: textem's, or lda-c's.
    Vem,
}

/// All of a model but its lexicon and its table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Info {
    pub method: Origin,
    pub alpha: Vec<f64>,
    pub eta: f64,
    pub names: Vec<Option<String>>,
    /// The ids of the seed words of the first topics.
    pub seeds: Vec<Vec<u32>>,
    pub documents: usize,
    /// The objective per token at each epoch.
    pub convergence: Vec<f64>,
}

impl Info {
    pub fn new(method: Origin, alpha: Vec<f64>, eta: f64, documents: usize, history: &[Epoch]) -> Self {
        let (names, convergence) = (vec![None; alpha.len()], history.iter().map(|epoch| epoch.per_token).collect());
        Self { method, alpha, eta, names, seeds: Vec::new(), documents, convergence }
    }
}

/// Topics over a vocabulary: P(w|k) = (N_wk + η) / (N_k + Vη), where N are expected counts. Topics count from 0.
#[derive(Clone, Debug)]
pub struct LdaModel {
    pub(crate) lexicon: Arc<Lexicon>,
    /// N_wk, one row a word.
    pub(crate) counts: Table<f32>,
    pub(crate) info: Info,
    /// N_k.
    pub(crate) totals: Vec<f64>,
    /// The table that variational inference reads, made on first use.
    pub(crate) word_weights: OnceLock<WordWeights<f32>>,
}

impl LdaModel {
    /// Checks that the parts fit together.
    pub(crate) fn new(lexicon: Arc<Lexicon>, counts: Table<f32>, info: Info) -> Result<Self> {
        let (words, topics) = (counts.rows(), counts.columns());
        within("topics", topics, 1..=limits::TOPICS)?;
        info.alpha.iter().try_for_each(|&alpha| within("alpha", alpha, PRIORS))?;
        within("eta", info.eta, if info.method == Origin::Vem { 0.0..=0.0 } else { PRIORS })?;
        let fits = words == lexicon.vocabulary().len()
            && words > 0
            && [info.alpha.len(), info.names.len()] == [topics; 2]
            && info.seeds.len() <= topics
            && info.seeds.iter().flatten().all(|&word| (word as usize) < words);
        if !fits {
            return Err(DataError::Sizes.into());
        } else if !counts.all(|count| (0.0..1e30).contains(&count)) {
            return Err(DataError::Weights.into());
        }
        Ok(Self { lexicon, totals: counts.column_totals(), counts, info, word_weights: OnceLock::new() })
    }

    /// A model from given weights, topics × words, which are scaled to sum to 1. It infers by variational EM.
    /// In an update the topics weigh 10,000 tokens each, on average, or their given weights if those are more.
    pub fn from_topics(lexicon: Lexicon, weights: &DMatrix<f64>, alpha: Vec<f64>) -> Result<Self> {
        let scale = (TOKENS_PER_TOPIC * weights.nrows() as f64 / weights.sum().max(1e-100)).max(1.0);
        let counts = Table::from_fn(weights.ncols(), weights.nrows(), |word, row: &mut [f32]| {
            row.iter_mut().zip(&weights.column(word)).for_each(|(count, &weight)| *count = (scale * weight) as f32);
        });
        Self::new(Arc::new(lexicon), counts, Info::new(Origin::Vem, alpha, 0.0, 0, &[]))
    }

    /// The number of topics.
    pub fn topics(&self) -> usize {
        self.counts.columns()
    }

    /// The text settings and the vocabulary.
    pub fn lexicon(&self) -> &Arc<Lexicon> {
        &self.lexicon
    }

    /// The words.
    pub fn vocabulary(&self) -> &Vocabulary {
        self.lexicon.vocabulary()
    }

    /// The method that it comes from.
    pub fn origin(&self) -> Origin {
        self.info.method
    }

    /// Each topic's prior weight in a document.
    pub fn alpha(&self) -> &[f64] {
        &self.info.alpha
    }

    /// Each word's prior weight in a topic. Variational EM has none.
    pub fn eta(&self) -> f64 {
        self.info.eta
    }

    /// The number of documents that it has learned from; 0 for a model from elsewhere.
    pub fn documents(&self) -> usize {
        self.info.documents
    }

    /// The objective per token at each epoch of the last fit or update.
    pub fn convergence(&self) -> &[f64] {
        &self.info.convergence
    }

    /// A topic's name, if it was seeded or renamed.
    pub fn name(&self, topic: usize) -> Option<&str> {
        self.info.names[topic].as_deref()
    }

    /// The topic with this number or name.
    pub fn find_topic(&self, topic: &str) -> Result<usize> {
        let named = |name: &Option<String>| {
            name.as_deref().is_some_and(|name| class_key(&name.into()) == class_key(&topic.into()))
        };
        let numbered = topic.trim().parse().ok().filter(|&number| number < self.topics());
        numbered.or_else(|| self.info.names.iter().position(named)).ok_or_else(|| {
            let range = format!("a topic's name, or a number from 0 to {}", self.topics() - 1);
            SettingError::OutOfRange { setting: "topic", range, given: format!("{topic:?}") }.into()
        })
    }

    /// Names a topic. An empty name removes the one that it has.
    pub fn rename(&mut self, topic: usize, name: &str) -> Result<()> {
        within("topic", topic, 0..=self.topics() - 1)?;
        self.info.names[topic] = Some(name.trim().to_owned()).filter(|name| !name.is_empty());
        Ok(())
    }

    /// Each topic's share of the training tokens.
    pub fn shares(&self) -> Vec<f64> {
        let tokens = self.tokens().max(f64::MIN_POSITIVE);
        self.totals.iter().map(|total| total / tokens).collect()
    }

    /// The number of training tokens.
    pub fn tokens(&self) -> f64 {
        self.totals.iter().sum()
    }

    /// N_wk: how many of a word's training tokens each topic is expected to have.
    pub fn word_counts(&self, word: u32) -> &[f32] {
        self.counts.values(word as usize)
    }

    /// P(w|k).
    #[inline]
    pub fn probability(&self, topic: usize, word: u32) -> f64 {
        let total = self.totals[topic] + self.counts.rows() as f64 * self.info.eta;
        if total > 0.0 {
            (f64::from(self.word_counts(word)[topic]) + self.info.eta) / total
        } else {
            1.0 / self.counts.rows() as f64
        }
    }

    /// ln P(w|k), which is −100 for a word that the topic never has.
    pub fn log_probability(&self, topic: usize, word: u32) -> f64 {
        self.probability(topic, word).ln().max(LOG_OF_ZERO)
    }

    /// Each topic's P(w|k). Several topics are gathered at a time, since the table lies word by word.
    #[cfg(feature = "read")]
    pub(crate) fn each_topic(&self) -> impl Iterator<Item = Vec<f64>> {
        const AT_ONCE: usize = 16;
        (0..self.topics()).step_by(AT_ONCE).flat_map(|first| {
            let mut topics = vec![vec![0.0; self.counts.rows()]; AT_ONCE.min(self.topics() - first)];
            for word in 0..self.counts.rows() {
                (first..).zip(&mut topics).for_each(|(topic, row)| row[word] = self.probability(topic, word as u32));
            }
            topics
        })
    }

    /// P(w|k) as topics × words.
    pub fn topic_words(&self) -> DMatrix<f64> {
        DMatrix::from_fn(self.topics(), self.counts.rows(), |topic, word| self.probability(topic, word as u32))
    }

    /// P(w) under the model: Σ_k share_k P(w|k).
    pub(crate) fn word_probabilities(&self) -> Vec<f64> {
        let smoothing = self.counts.rows() as f64 * self.info.eta;
        let weight = |(share, total): (f64, &f64)| share / (total + smoothing).max(f64::MIN_POSITIVE);
        let weights: Vec<f64> = self.shares().into_iter().zip(&self.totals).map(weight).collect();
        let (prior_part, weights) = (self.info.eta * weights.iter().sum::<f64>(), padded(&weights));
        let probability = |word| prior_part + f64::from(kernels::dot(self.counts.row(word), &weights));
        (0..self.counts.rows()).into_par_iter().with_min_len(1024).map(probability).collect()
    }
}

impl PartialEq for LdaModel {
    fn eq(&self, other: &Self) -> bool {
        (&self.lexicon, &self.counts, &self.info) == (&other.lexicon, &other.counts, &other.info)
    }
}
