//! What each epoch does. A fit explores on a sample, grows the sample to the whole corpus, and settles.

use serde::{Deserialize, Serialize};
use textem_math::Sample;
use textem_math::kernels::Momentum;

use crate::LdaParams;
use crate::collapsed::influence::Influence;
use crate::collapsed::tuning::{
    DROPS, EXPLORING, EXPLORING_DOCUMENTS, EXPLORING_WORDS, FEW_TOPICS, GROWING, GROWTH, LARGEST_LOT, PRIOR_DOCUMENTS,
    SAMPLE_DOCUMENTS, SAMPLE_TOKENS, SAMPLE_TOKENS_PER_TOPIC, SETTLING, SLOW_LENGTH, TINY, TOLERANCE,
};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Phase {
    Exploring {
        until: usize,
    },
    Settling {
        since: usize,
    },
    /// Takes the new counts as they are, so that they are true expected counts.
    Last,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Schedule {
    effort: f64,
    documents: usize,
    left_out: f32,
    /// How documents move while exploring.
    shaking: Momentum,
    /// The epochs done.
    epoch: usize,
    phase: Phase,
    drops: [usize; DROPS.len()],
    /// The documents that are visited.
    sample: Sample,
    /// No momentum is used before this epoch, since the last move was a jump.
    calm_until: usize,
    last_per_token: f64,
}

impl Schedule {
    pub fn for_fit(params: &LdaParams, effort: f64, documents: usize, counted: &Influence) -> Self {
        let [short, few] = [SLOW_LENGTH / counted.mean_length, FEW_TOPICS / params.topics as f64]
            .map(|ratio| ratio.sqrt().clamp(1.0, 2.0));
        let exploring = effort * EXPLORING * short;
        Self {
            effort,
            documents,
            left_out: ((counted.tokens - TINY[0]) / (TINY[1] - TINY[0])).clamp(0.0, 1.0) as f32,
            shaking: Momentum { step: EXPLORING_DOCUMENTS.step * short.max(few) as f32, ..EXPLORING_DOCUMENTS },
            epoch: 0,
            phase: Phase::Exploring { until: exploring.ceil() as usize },
            drops: DROPS.map(|share| (share * exploring).ceil() as usize),
            sample: Sample { share: first_sample(params.topics, effort, documents, counted.tokens), seed: params.seed },
            calm_until: 2,
            last_per_token: 0.0,
        }
    }

    /// The topics are there already, so an update explores for half as long.
    pub fn for_update(documents: usize, counted: &Influence) -> Self {
        let fit = Self::for_fit(&LdaParams::new(1), 1.0, documents, counted);
        Self {
            phase: Phase::Exploring { until: EXPLORING as usize / 2 },
            left_out: 1.0,
            shaking: EXPLORING_DOCUMENTS,
            ..fit
        }
    }

    pub fn sample(&self) -> Sample {
        self.sample
    }

    pub fn left_out(&self) -> f32 {
        self.left_out
    }

    pub fn is_first(&self) -> bool {
        self.epoch == 0
    }

    pub fn is_last(&self) -> bool {
        self.phase == Phase::Last
    }

    /// The rounds of inference that give a document its first counts.
    pub fn joining_rounds(&self) -> usize {
        if self.is_first() { 1 } else { 3 }
    }

    pub fn learns_priors(&self) -> bool {
        self.epoch >= self.drops[0]
    }

    pub fn is_late(&self) -> bool {
        self.epoch >= 3 * self.drops[1]
    }

    pub fn informs_priors(&self, document: usize) -> bool {
        let share = self.sample.share.min(PRIOR_DOCUMENTS / self.documents as f64);
        self.learns_priors() && Sample { share, ..self.sample }.has(document)
    }

    pub fn word_momentum(&self) -> Momentum {
        if self.epoch < self.calm_until || self.is_last() { Momentum::NONE } else { EXPLORING_WORDS }
    }

    pub fn document_momentum(&self) -> Momentum {
        match self.phase {
            Phase::Exploring { .. } if self.epoch >= self.calm_until => self.shaking,
            _ => Momentum::NONE,
        }
    }

    /// Ends an epoch with this log likelihood per token, and returns its relative gain.
    pub fn advance(&mut self, per_token: f64) -> f64 {
        let gain = if self.is_first() { 0.0 } else { per_token - self.last_per_token };
        let epochs = |at_effort_one: f64| (self.effort * at_effort_one).ceil() as usize;
        self.epoch += 1;
        match self.phase {
            Phase::Exploring { until } if self.epoch >= until && !self.sample.is_all() => {
                self.sample.share = whole_if_most(GROWTH * self.sample.share);
                (self.phase, self.calm_until) =
                    (Phase::Exploring { until: self.epoch + epochs(GROWING) }, self.epoch + 2);
            }
            Phase::Exploring { until } if self.epoch >= until => self.phase = Phase::Settling { since: self.epoch },
            Phase::Settling { since } => {
                let [least, most] = SETTLING.map(|count| since + epochs(count));
                if self.epoch >= most || self.epoch >= least && gain.abs() < TOLERANCE / self.effort {
                    self.phase = Phase::Last;
                }
            }
            _ => {}
        }
        gain / std::mem::replace(&mut self.last_per_token, per_token).abs().max(f64::MIN_POSITIVE)
    }

    /// How many of the topics that are `present` go before the next epoch.
    pub fn topics_to_drop(&mut self, present: usize, wanted: usize) -> Option<usize> {
        let (surplus, largest) = (present - wanted, (LARGEST_LOT * present as f64).ceil() as usize);
        (surplus > 0 && self.drops.contains(&self.epoch)).then(|| {
            self.calm_until = self.epoch + 1;
            match self.drops {
                [.., last] if self.epoch == last => surplus,
                [_, second, ..] if self.epoch < second => surplus.div_ceil(2).min(largest),
                _ => surplus.min(largest),
            }
        })
    }
}

/// The share of the documents on which the topics are found.
pub(crate) fn first_sample(topics: usize, effort: f64, documents: usize, tokens: f64) -> f64 {
    let needed = effort.max(1.0) * SAMPLE_TOKENS.max(SAMPLE_TOKENS_PER_TOPIC * topics as f64);
    whole_if_most((needed / tokens).max(SAMPLE_DOCUMENTS / documents as f64))
}

fn whole_if_most(sample: f64) -> f64 {
    if sample > 0.5 { 1.0 } else { sample }
}
