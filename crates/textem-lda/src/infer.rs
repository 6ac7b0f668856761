//! The topics of new documents. Each is inferred on its own, so it gets the same answer alone or in any batch.

use textem_corpus::{Encoder, Record, Row, WordRules};
use textem_math::kernels::{Scratch, Topics};
use textem_math::padded;

use crate::collapsed::{inverse_totals, settle_new};
use crate::vem::{DocumentStep, WordWeights};
use crate::{LdaModel, Origin, Result, VemParams};

impl LdaModel {
    /// An inferrer for one thread.
    pub fn inferrer(&self) -> Inferrer<'_> {
        let step = match self.origin() {
            Origin::Collapsed => Step::Collapsed {
                scratch: Scratch::new(self.topics()),
                inverse_totals: inverse_totals(&self.totals, self.counts.rows(), self.eta()),
                previous: self.counts.blank_row(),
            },
            Origin::Vem => Step::Vem(DocumentStep::new(self.topics())),
        };
        Inferrer {
            model: self,
            encoder: self.lexicon.encoder(),
            alpha: padded(self.alpha()),
            gamma: self.counts.blank_row(),
            step,
        }
    }

    /// Whether it goes back to a version 1 file, whose answers must stay as they were.
    pub(crate) fn is_version_1(&self) -> bool {
        self.lexicon.settings().rules == WordRules::First
    }

    /// The topic shares of one text, which sum to 1.
    pub fn infer_text(&self, text: &str) -> Vec<f32> {
        self.inferrer().known_shares(self.lexicon.encode_text(text).row())
    }
}

/// Infers documents one after the other, reusing its working space.
pub struct Inferrer<'a> {
    model: &'a LdaModel,
    encoder: Encoder<'a>,
    alpha: Vec<f32>,
    gamma: Vec<f32>,
    step: Step,
}

enum Step {
    Collapsed { scratch: Scratch, inverse_totals: Vec<f32>, previous: Vec<f32> },
    Vem(DocumentStep<f32>),
}

impl<'a> Inferrer<'a> {
    pub(crate) fn model(&self) -> &'a LdaModel {
        self.model
    }

    /// A record's counts over the model's words. They are empty if it has no known word.
    pub fn encode(&mut self, record: &Record) -> Result<textem_corpus::Document> {
        Ok(self.encoder.encode(record)?)
    }

    /// A document's topic shares, which sum to 1. With no words, they are α / Σα.
    pub fn shares(&mut self, document: Row<'_>) -> Result<Vec<f32>> {
        self.model.lexicon.check(document)?;
        Ok(self.known_shares(document))
    }

    /// A document's γ: each topic's α plus its expected count.
    pub fn gamma(&mut self, document: Row<'_>) -> Result<&[f32]> {
        self.model.lexicon.check(document)?;
        Ok(self.known_gamma(document))
    }

    pub(crate) fn known_shares(&mut self, document: Row<'_>) -> Vec<f32> {
        let gamma = self.known_gamma(document);
        let total: f64 = gamma.iter().map(|&weight| f64::from(weight)).sum();
        gamma.iter().map(|&weight| (f64::from(weight) / total) as f32).collect()
    }

    fn known_gamma(&mut self, document: Row<'_>) -> &[f32] {
        let Self { model, alpha, gamma, .. } = self;
        match &mut self.step {
            Step::Collapsed { scratch, inverse_totals, previous } => {
                let topics =
                    Topics { counts: &model.counts, inverse_totals, alpha, eta: model.eta() as f32, left_out: 1.0 };
                let opening = Topics { left_out: f32::from(model.is_version_1()), ..topics };
                settle_new([&opening, &topics], document, (gamma, previous), scratch);
                gamma.iter_mut().zip(&*alpha).for_each(|(weight, alpha)| *weight += alpha);
            }
            Step::Vem(step) => {
                let weights = model.word_weights.get_or_init(|| WordWeights::of(&model.counts, &model.totals));
                let settings = VemParams { rounds: 100, ..VemParams::default() };
                step.update_gamma(weights, alpha, document, gamma, false, &settings);
            }
        }
        &gamma[..model.topics()]
    }
}
