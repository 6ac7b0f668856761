//! The settings of a fit.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use textem_corpus::internal::{More, require, within};
use textem_corpus::{SettingError, WordGroup, limits, message};

use crate::Result;

/// Priors, given or learned, stay in this range.
pub(crate) const PRIORS: RangeInclusive<f64> = 1e-6..=1e6;

/// How to fit, with the options of that method.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Method {
    /// Collapsed variational EM, which learns its priors and knows when to stop. It is the default.
    Collapsed(CollapsedParams),
    /// The variational EM of Blei, Ng and Jordan (2003), as in lda-c.
    Vem(VemParams),
}

impl Default for Method {
    fn default() -> Self {
        Self::Collapsed(CollapsedParams::default())
    }
}

impl Method {
    /// `collapsed` or `vem`, from a user's options. Those of the other method must not be set.
    pub fn named(name: &str, collapsed: CollapsedParams, vem: Option<VemParams>) -> Result<Self> {
        let CollapsedParams { effort, eta, seeds, .. } = &collapsed;
        let given = [("effort", *effort != 1.0), ("eta", eta.is_some()), ("seeds", !seeds.is_empty())];
        Err(match (name, vem, given.into_iter().find(|&(_, is_given)| is_given)) {
            ("collapsed", None, _) => return Ok(Self::Collapsed(collapsed)),
            ("vem", vem, None) => return Ok(Self::Vem(vem.unwrap_or_default())),
            ("collapsed", Some(_), _) => SettingError::Needs {
                setting: "method",
                needs: message!("to be vem for <epochs>, <tolerance> and the like; the default method takes <effort>"),
            },
            ("vem", _, Some((setting, _))) => SettingError::Needs { setting, needs: message!("<method=collapsed>") },
            _ => SettingError::Unknown { setting: "method", given: name.into(), choices: "collapsed, vem".into() },
        }
        .into())
    }

    /// The topics that have seed words.
    pub(crate) fn seeds(&self) -> &[WordGroup] {
        if let Self::Collapsed(options) = self { &options.seeds } else { &[] }
    }
}

/// The settings of [`Method::Collapsed`].
#[derive(Clone, Debug, PartialEq)]
pub struct CollapsedParams {
    /// Scales its time, from 0.1 to 100. Default 1.
    pub effort: f64,
    /// The prior weight of each word in a topic. By default it is learned.
    pub eta: Option<f64>,
    /// Names for the first topics, with words that hold each in place.
    pub seeds: Vec<WordGroup>,
    #[doc(hidden)]
    pub more: More,
}

impl Default for CollapsedParams {
    fn default() -> Self {
        Self { effort: 1.0, eta: None, seeds: Vec::new(), more: More::default() }
    }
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
    #[doc(hidden)]
    #[serde(skip)]
    pub more: More,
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
            more: More::default(),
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
    /// The prior weight of each topic in a document, at the start. By default the method picks it.
    pub alpha: Option<f64>,
    /// Learn α. Default true.
    pub learn_alpha: bool,
    /// Report so many top words of each topic at every epoch. Default 0.
    pub trace_words: usize,
    #[doc(hidden)]
    pub more: More,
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
            alpha: None,
            learn_alpha: true,
            trace_words: 0,
            more: More::default(),
        }
    }

    /// Validates the settings, or reports the first that is out of range.
    pub fn check(self) -> Result<CheckedLdaParams> {
        within("topics", self.topics, 1..=limits::TOPICS)?;
        self.alpha.map_or(Ok(()), |alpha| within("alpha", alpha, PRIORS))?;
        match &self.method {
            Method::Collapsed(CollapsedParams { effort, eta, seeds, .. }) => {
                within("effort", *effort, 0.1..=100.0)?;
                eta.map_or(Ok(()), |eta| within("eta", eta, PRIORS))?;
                let seeded = format_args!("at least {}, the topics that have seed words", seeds.len());
                require("topics", self.topics, self.topics >= seeds.len(), seeded)?;
            }
            Method::Vem(vem) => {
                for (name, count) in
                    [("epochs", vem.epochs), ("rounds", vem.rounds), ("start_documents", vem.start_documents)]
                {
                    within(name, count, 1..=1_000_000)?;
                }
                within("tolerance", vem.tolerance, 0.0..=1e6)?;
                within("round_tolerance", vem.round_tolerance, 0.0..=1e6)?;
                within("alpha_tolerance", vem.alpha_tolerance, 0.0..=1e6)?;
                within("start_smoothing", vem.start_smoothing, PRIORS)?;
            }
        }
        Ok(CheckedLdaParams(self))
    }

    /// Validates the settings for a [sweep](CheckedLdaParams::sweep) over these numbers of topics, if any are given.
    /// Their own number is not used.
    pub fn check_sweep(self, topics: &[usize]) -> Result<CheckedLdaParams> {
        topics.iter().try_for_each(|&topics| Self { topics, ..self.clone() }.check().map(drop))?;
        Self { topics: self.method.seeds().len().max(1), ..self }.check()
    }
}
