//! The settings of a fit.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use textem_corpus::TextSettings;

use crate::{Error, Result};

/// How a classifier is fitted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// Soft EM and ridge regression, blended and calibrated on held-out labels.
    #[default]
    Auto,
    /// The EM of Nigam, McCallum and Mitchell.
    Em,
    /// Multinomial Naive Bayes on the labeled documents alone.
    Supervised,
}

impl Method {
    /// The text settings that suit it. Chinese characters count on their own too, since a few labeled documents share
    /// few whole words with the rest. Textbook EM drops function words, as its authors did: with them, the class with
    /// the most text soon takes nearly all documents.
    pub fn text_settings(self) -> TextSettings {
        let drops = self == Self::Em;
        TextSettings { characters: true, drop_function_words: drops, spare_counts: drops, ..TextSettings::default() }
    }

    /// `auto`, `em` or `supervised`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Em => "em",
            Self::Supervised => "supervised",
        }
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = [Self::Auto, Self::Em, Self::Supervised].into_iter().find(|method| method.name() == name);
        found.ok_or_else(|| Error::Settings(format!("the method must be auto, em or supervised, got {name:?}")))
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// Settings for a fit. [`NbParams::check`] turns them into the type that has `fit`.
///
/// | Setting | Default | Range | Used by |
/// | --- | --- | --- | --- |
/// | `method` | `Auto` | | |
/// | `seed` | 0 | any | `Auto` |
/// | `smoothing` | 1 | 1e-100 to 1e100 | `Em`, `Supervised` |
/// | `cutoff` | −10 | below 0, or none | `Em`, `Supervised` |
/// | `max_iterations` | 50 | any | `Em` |
/// | `tolerance` | 0.01 | at least 0 | `Em` |
/// | `unlabeled_weight` | 1 | 0 to 1e6 | `Em` |
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NbParams {
    /// How to fit.
    pub method: Method,
    /// Where random choices start.
    pub seed: u64,
    /// The pseudo-count added to every class, and to every word in every class.
    pub smoothing: f64,
    /// A class whose log joint falls this far below the best gets a probability of exactly 0.
    pub cutoff: Option<f64>,
    /// The most EM iterations.
    pub max_iterations: usize,
    /// EM stops once an iteration gains less than this in log posterior. At 0 it never stops early.
    pub tolerance: f64,
    /// The weight of an unlabeled document, where a labeled one has 1.
    pub unlabeled_weight: f64,
}

impl Default for NbParams {
    fn default() -> Self {
        Self {
            method: Method::Auto,
            seed: 0,
            smoothing: 1.0,
            cutoff: Some(-10.0),
            max_iterations: 50,
            tolerance: 0.01,
            unlabeled_weight: 1.0,
        }
    }
}

impl NbParams {
    /// The defaults for a method.
    pub fn new(method: Method) -> Self {
        Self { method, ..Self::default() }
    }

    /// Validates the settings, or reports the first one out of range.
    pub fn check(self) -> Result<CheckedNbParams> {
        let Self { smoothing, cutoff, tolerance, unlabeled_weight, .. } = self;
        let problem = if !(1e-100..=1e100).contains(&smoothing) {
            format!("smoothing must be above 0 (from 1e-100 to 1e100), got {smoothing}; use 1 for Laplace smoothing")
        } else if let Some(cutoff) = cutoff.filter(|cutoff| !(cutoff.is_finite() && *cutoff < 0.0)) {
            format!("the cutoff must be finite and below 0, got {cutoff}")
        } else if !(tolerance.is_finite() && tolerance >= 0.0) {
            format!("the tolerance must be finite and at least 0, got {tolerance}")
        } else if !(0.0..=1e6).contains(&unlabeled_weight) {
            format!("the unlabeled weight must be from 0 to 1e6, got {unlabeled_weight}")
        } else {
            return Ok(CheckedNbParams(self));
        };
        Err(Error::Settings(problem))
    }
}

/// Settings that passed [`NbParams::check`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CheckedNbParams(pub(crate) NbParams);
