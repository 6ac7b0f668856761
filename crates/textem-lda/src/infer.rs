//! The topics of new documents. Each is inferred on its own, so it gets the same answer alone or in any batch.

use textem_corpus::{Encoder, Record, Row};
use textem_math::kernels::{self, Momentum, Scratch, Topics};

use crate::collapsed::{inverse_totals, padded};
use crate::vem::{DocumentStep, WordWeights};
use crate::{LdaModel, Origin, Result, VemParams};

const MOST_ROUNDS: usize = 40;
/// A document is done when a round moves under this share of its tokens.
const TOLERANCE: f32 = 0.005;
/// A document of at most so many different words is inferred by [`settle_short`].
const SHORT: usize = 8;
const MOMENTUM: Momentum = Momentum { step: 2.0, inertia: 0.3 };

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
                if document.ids.len() <= SHORT {
                    settle_short(&topics, document, (gamma, previous));
                } else {
                    settle(&topics, document, (gamma, previous), MOST_ROUNDS, scratch);
                }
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

/// Finds the expected topic counts of a document that the topics have not seen, in at most so many `rounds`.
pub(crate) fn settle(
    topics: &Topics<'_>,
    document: Row<'_>,
    (counts, previous): (&mut [f32], &mut [f32]),
    rounds: usize,
    scratch: &mut Scratch,
) {
    let length = document.length() as f32;
    counts.fill(0.0);
    counts[..topics.counts.columns()].fill(length / topics.counts.columns() as f32);
    for round in 1..=rounds {
        let new = topics.infer((document.ids, document.counts), counts, scratch);
        let moved = kernels::distance(counts, new) / 2.0;
        let last = round == rounds || moved <= TOLERANCE * length;
        if last || round == 1 { Momentum::NONE } else { MOMENTUM }.move_row(counts, previous, new, length);
        if last {
            break;
        }
    }
}

/// The same for a few words, one at a time, each with its last share kept. [`settle`] works that share out from the
/// document's counts, which fails when the word is most of them: it swings between topics.
fn settle_short(topics: &Topics<'_>, document: Row<'_>, (counts, new): (&mut [f32], &mut [f32])) {
    let (width, mut shares) = (topics.counts.columns(), vec![0.0; document.ids.len() * counts.len()]);
    counts.fill(0.0);
    new.fill(0.0);
    for round in 0..MOST_ROUNDS {
        let mut moved = 0.0;
        for ((id, count), share) in document.iter().zip(shares.chunks_exact_mut(counts.len())) {
            // The first round looks at each word alone, so that their order does not pick the topic.
            let (own, context) = (count.min(1.0), f32::from(round > 0));
            let (word, alpha, inverse_totals) =
                (topics.counts.values(id as usize), &topics.alpha[..width], &topics.inverse_totals[..width]);
            for (topic, new) in new[..width].iter_mut().enumerate() {
                let others = context * (counts[topic] - own * share[topic]).max(0.0);
                *new = (others + alpha[topic]) * (word[topic] + topics.eta) * inverse_totals[topic];
            }
            let scale = kernels::sum(new).recip();
            textem_math::scale(new, scale);
            moved += count * kernels::distance(share, new) / 2.0;
            for ((total, old), new) in counts.iter_mut().zip(&*share).zip(&*new) {
                *total = (*total + count * (new - old)).max(0.0);
            }
            share.copy_from_slice(new);
        }
        if moved <= TOLERANCE * document.length() as f32 {
            break;
        }
    }
}
