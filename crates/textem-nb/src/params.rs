//! The settings of a fit.

use std::fmt;

use serde::{Deserialize, Serialize};
use textem_corpus::internal::{More, require, within};
use textem_corpus::{SettingError, TextSettings, message};

use crate::Result;

/// How a classifier is fitted, with the options of that method.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Method {
    /// Soft EM and a linear SVM, blended and calibrated on held-out labels. It has nothing to tune.
    #[default]
    Auto,
    /// The EM of Nigam, McCallum and Mitchell.
    Em(EmParams),
    /// Multinomial Naive Bayes on the labeled documents alone.
    Supervised(BayesParams),
}

/// The settings of multinomial Naive Bayes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BayesParams {
    /// The pseudo-count added to every class, and to every word in every class. Default 1; from 1e-100 to 1e100.
    pub smoothing: f64,
    /// A class whose log joint falls this far below the best gets a probability of exactly 0. Default −10; below 0.
    pub cutoff: Option<f64>,
    #[doc(hidden)]
    #[serde(skip)]
    pub more: More,
}

/// The settings of [`Method::Em`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct EmParams {
    /// Those of the model that it fits.
    pub bayes: BayesParams,
    /// The most iterations. Default 50.
    pub max_iterations: usize,
    /// It stops once an iteration gains less than this in log posterior; at 0, never early. Default 0.01.
    pub tolerance: f64,
    /// The weight of an unlabeled document, where a labeled one has 1. Default 1; from 0 to 1e6.
    pub unlabeled_weight: f64,
    #[doc(hidden)]
    #[serde(skip)]
    pub more: More,
}

impl Default for BayesParams {
    fn default() -> Self {
        Self { smoothing: 1.0, cutoff: Some(-10.0), more: More::default() }
    }
}

impl Default for EmParams {
    fn default() -> Self {
        Self {
            bayes: BayesParams::default(),
            max_iterations: 50,
            tolerance: 0.01,
            unlabeled_weight: 1.0,
            more: More::default(),
        }
    }
}

impl Method {
    /// The method of this [name](Self::name), from a user's `options`. Those that it does not take must be defaults.
    pub fn named(name: &str, options: EmParams) -> Result<Self> {
        let method = Self::taking(name, options)?;
        let taken = method.options();
        let (of_em, of_both) = (message!("<method=em>"), message!("<method=em> or <method=supervised>"));
        let unused = [
            ("smoothing", taken.bayes.smoothing != options.bayes.smoothing, &of_both),
            ("cutoff", taken.bayes.cutoff != options.bayes.cutoff, &of_both),
            ("max_iterations", taken.max_iterations != options.max_iterations, &of_em),
            ("tolerance", taken.tolerance != options.tolerance, &of_em),
            ("unlabeled_weight", taken.unlabeled_weight != options.unlabeled_weight, &of_em),
        ];
        // A value that is not a number differs even from itself.
        NbParams::new(method).check()?;
        match unused.into_iter().find(|&(_, differs, _)| differs) {
            Some((setting, _, needs)) => Err(SettingError::Needs { setting, needs: needs.clone() }.into()),
            None => Ok(method),
        }
    }

    /// The method of this name, with those of the `options` that it takes.
    pub(crate) fn taking(name: &str, options: EmParams) -> Result<Self, SettingError> {
        let methods = [Self::Auto, Self::Em(options), Self::Supervised(options.bayes)];
        let unknown = || SettingError::Unknown {
            setting: "method",
            given: name.into(),
            choices: methods.map(Self::name).join(", "),
        };
        methods.into_iter().find(|method| method.name() == name).ok_or_else(unknown)
    }

    /// Its options, with defaults for those that it does not take.
    pub fn options(self) -> EmParams {
        match self {
            Self::Auto => EmParams::default(),
            Self::Em(options) => options,
            Self::Supervised(bayes) => EmParams { bayes, ..EmParams::default() },
        }
    }

    /// The text settings that suit it. Chinese characters count on their own too, since a few labeled documents share
    /// few whole words with the rest. Textbook EM drops function words, as its authors did: with them, the class with
    /// the most text soon takes nearly all documents.
    pub fn text_settings(self) -> TextSettings {
        let drops = matches!(self, Self::Em(_));
        TextSettings { characters: true, drop_function_words: drops, spare_counts: drops, ..TextSettings::default() }
            .dropping_boilerplate(Some(true))
    }

    /// `auto`, `em` or `supervised`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Em(_) => "em",
            Self::Supervised(_) => "supervised",
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// Settings for a fit. [`NbParams::check`] turns them into the type that has `fit`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NbParams {
    /// How to fit. Default [`Method::Auto`].
    pub method: Method,
    /// Where random choices start. Default 0.
    pub seed: u64,
    #[doc(hidden)]
    pub more: More,
}

impl NbParams {
    /// The defaults for a method.
    pub fn new(method: Method) -> Self {
        Self { method, ..Self::default() }
    }

    /// Validates the settings, or reports the first one out of range.
    pub fn check(self) -> Result<CheckedNbParams> {
        let EmParams { bayes: BayesParams { smoothing, cutoff, .. }, tolerance, unlabeled_weight, .. } =
            self.method.options();
        require(
            "smoothing",
            smoothing,
            (1e-100..=1e100).contains(&smoothing),
            "above 0 (from 1e-100 to 1e100; 1 is Laplace smoothing)",
        )?;
        if let Some(cutoff) = cutoff {
            require("cutoff", cutoff, cutoff.is_finite() && cutoff < 0.0, "finite and below 0")?;
        }
        require("tolerance", tolerance, tolerance.is_finite() && tolerance >= 0.0, "finite and at least 0")?;
        within("unlabeled_weight", unlabeled_weight, 0.0..=1e6)?;
        Ok(CheckedNbParams(self))
    }
}

/// Settings that passed [`NbParams::check`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CheckedNbParams(pub(crate) NbParams);
