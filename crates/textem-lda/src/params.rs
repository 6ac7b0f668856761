//! The settings of a fit.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use textem_corpus::{WordGroup, limits};

use crate::{Error, Result};

/// Priors, given or learned, stay in this range.
pub(crate) const PRIORS: RangeInclusive<f64> = 1e-6..=1e6;

/// How to fit.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Method {
    /// Collapsed variational EM, which learns its priors and knows when to stop.
    #[default]
    Collapsed,
    /// The variational EM of Blei, Ng and Jordan (2003), as in lda-c.
    Vem(VemParams),
}

/// The settings of [`Method::Vem`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VemParams {
    /// The most epochs. Default 10.
    pub epochs: usize,
    /// Stop at a relative gain in the bound under this. Default 1e-4.
    pub tolerance: f64,
    /// The most updates of a document's γ in one epoch. Default 20.
    pub rounds: usize,
    /// A document is done when no γ_k changes by this much. Default 0.001.
    pub round_tolerance: f64,
    /// Start each document from its last γ, so that the bound cannot fall. Default false.
    pub carry_gamma: bool,
    /// The documents whose counts start each topic. Default 1.
    pub start_documents: usize,
    /// Which documents those are, topic by topic. By default they are drawn at random, none twice.
    pub start_from: Option<Vec<usize>>,
    /// Added to every word of a topic's start. Default 1.
    pub start_smoothing: f64,
    /// Newton's method for α stops at a gradient under this. Default 1e-5.
    pub alpha_tolerance: f64,
    /// The most steps of Newton's method. Default 1,000.
    pub alpha_steps: usize,
    /// Compute in `f64`, not `f32`. Default false.
    pub double_precision: bool,
}

impl Default for VemParams {
    fn default() -> Self {
        Self {
            epochs: 10,
            tolerance: 1e-4,
            rounds: 20,
            round_tolerance: 1e-3,
            carry_gamma: false,
            start_documents: 1,
            start_from: None,
            start_smoothing: 1.0,
            alpha_tolerance: 1e-5,
            alpha_steps: 1000,
            double_precision: false,
        }
    }
}

/// The settings of a fit. Only the number of topics needs thought.
#[derive(Clone, Debug, PartialEq)]
pub struct LdaParams {
    /// The number of topics, from 1 to [`limits::TOPICS`].
    pub topics: usize,
    /// How to fit. Default [`Method::Collapsed`].
    pub method: Method,
    /// Where random choices start. Default 0.
    pub seed: u64,
    /// Scales the collapsed method's time, from 0.1 to 100. Default 1.
    pub effort: f64,
    /// The prior weight of each topic in a document, at the start. By default the method picks it.
    pub alpha: Option<f64>,
    /// Learn α. Default true.
    pub learn_alpha: bool,
    /// The prior weight of each word in a topic, for the collapsed method. By default it is learned.
    pub eta: Option<f64>,
    /// Names for the first topics, with words that hold each in place. For the collapsed method.
    pub seeds: Vec<WordGroup>,
    /// Report so many top words of each topic at every epoch. Default 0.
    pub trace_words: usize,
}

/// Settings that passed [`LdaParams::check`]. Only this type can fit.
#[derive(Clone, Debug)]
pub struct CheckedLdaParams(pub(crate) LdaParams);

impl LdaParams {
    /// The defaults, for so many topics.
    pub fn new(topics: usize) -> Self {
        Self {
            topics,
            method: Method::default(),
            seed: 0,
            effort: 1.0,
            alpha: None,
            learn_alpha: true,
            eta: None,
            seeds: Vec::new(),
            trace_words: 0,
        }
    }

    /// Validates the settings, or reports the first that is out of range.
    pub fn check(self) -> Result<CheckedLdaParams> {
        within("the number of topics", self.topics, 1..=limits::TOPICS)?;
        within("effort", self.effort, 0.1..=100.0)?;
        self.alpha.map_or(Ok(()), |alpha| within("alpha", alpha, PRIORS))?;
        self.eta.map_or(Ok(()), |eta| within("eta", eta, PRIORS))?;
        if self.seeds.len() > self.topics {
            let (named, topics) = (self.seeds.len(), self.topics);
            return Err(Error::Settings(format!(
                "{named} topics have seed words, but there are only {topics}; raise -k"
            )));
        }
        if let Method::Vem(vem) = &self.method {
            if !self.seeds.is_empty() || self.eta.is_some() || self.effort != 1.0 {
                return Err(Error::Settings(
                    "seed words, eta and effort belong to the collapsed method, not to vem".into(),
                ));
            }
            for (name, count) in
                [("epochs", vem.epochs), ("rounds", vem.rounds), ("start documents", vem.start_documents)]
            {
                within(name, count, 1..=1_000_000)?;
            }
            [vem.tolerance, vem.round_tolerance, vem.alpha_tolerance]
                .into_iter()
                .try_for_each(|tolerance| within("a tolerance", tolerance, 0.0..=1e6))?;
            within("start smoothing", vem.start_smoothing, PRIORS)?;
        }
        Ok(CheckedLdaParams(self))
    }
}

pub(crate) fn within<T: PartialOrd + std::fmt::Display>(name: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::Settings(format!("{name} must be from {} to {}, got {value}", range.start(), range.end())))
}
