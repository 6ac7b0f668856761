//! What each epoch does. A fit explores on a sample, grows the sample to the whole corpus, and settles.

use serde::{Deserialize, Serialize};
use textem_math::Sample;
use textem_math::kernels::Momentum;

use crate::LdaParams;
use crate::collapsed::influence::Influence;
use crate::collapsed::tuning::{
    AMPLE_DOCUMENTS, DOCUMENT_MOMENTUM, DROPS, EXPLORING, EXPLORING_POWER, FEW_TOPICS, GROWING, GROWTH, LARGEST_LOT,
    LIVE_TOKENS, MANY_TOPICS, MOST_EXPLORING, MOST_STEP, PRIOR_DOCUMENTS, PROBE_EVERY, SAMPLE_DOCUMENTS, SAMPLE_TOKENS,
    SAMPLE_TOKENS_PER_TOPIC, SETTLING, SLOW_LENGTH, TINY, TOLERANCE, UPDATING, WORD_MOMENTUM,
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
    /// How much of a token is left out, while exploring and after.
    left_out: [f32; 2],
    /// The gain per token at which settling ends.
    tolerance: f64,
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
        let usual = EXPLORING * (FEW_TOPICS / params.topics as f64).powf(EXPLORING_POWER);
        let exploring = effort * usual.min(MOST_EXPLORING) * short;
        let share = first_sample(params.topics, effort, documents, counted.tokens);
        let left_out = ((counted.tokens - TINY[0]) / (TINY[1] - TINY[0])).clamp(0.0, 1.0) as f32;
        let is_ample = short == 1.0 && share * documents as f64 >= AMPLE_DOCUMENTS * params.topics as f64;
        let step = (DOCUMENT_MOMENTUM[0].step * short.max(few) as f32).min(MOST_STEP);
        Self {
            effort,
            documents,
            left_out: [if is_ample { 0.0 } else { left_out }, left_out],
            tolerance: TOLERANCE[usize::from(!is_ample && params.topics >= MANY_TOPICS)] / effort,
            shaking: Momentum { step, ..DOCUMENT_MOMENTUM[0] },
            epoch: 0,
            phase: Phase::Exploring { until: exploring.ceil() as usize },
            drops: DROPS.map(|share| (share * exploring).ceil() as usize),
            sample: Sample { share, seed: params.seed },
            // An overshoot would throw documents out of the topics that their seed words start them in.
            calm_until: if params.method.seeds().is_empty() { 0 } else { 2 },
            last_per_token: 0.0,
        }
    }

    /// The topics are there already, and the first move, which brings the new documents in, is a jump.
    pub fn for_update(documents: usize, counted: &Influence) -> Self {
        let fit = Self::for_fit(&LdaParams::new(1), 1.0, documents, counted);
        Self {
            phase: Phase::Exploring { until: UPDATING },
            left_out: [1.0; 2],
            shaking: DOCUMENT_MOMENTUM[0],
            calm_until: 2,
            ..fit
        }
    }

    pub fn sample(&self) -> Sample {
        self.sample
    }

    /// At first the counts hold no token's share.
    pub fn left_out(&self) -> f32 {
        if self.is_first() { 0.0 } else { self.left_out[self.stage()] }
    }

    /// The tokens that make a topic live in a document. All are live at first.
    pub fn live_tokens(&self) -> f32 {
        if self.is_first() { 0.0 } else { LIVE_TOKENS[self.stage()] }
    }

    /// Documents take turns, so that no epoch differs from the others.
    pub fn probes(&self, document: usize, lines: usize) -> bool {
        (document + self.epoch).is_multiple_of(lines.clamp(PROBE_EVERY[0], PROBE_EVERY[1]))
    }

    /// 0 while exploring, and 1 after.
    fn stage(&self) -> usize {
        usize::from(!matches!(self.phase, Phase::Exploring { .. }))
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
        self.epoch > self.drops[DROPS.len() - 1]
    }

    pub fn informs_priors(&self, document: usize) -> bool {
        let share = self.sample.share.min(PRIOR_DOCUMENTS / self.documents as f64);
        self.learns_priors() && Sample { share, ..self.sample }.has(document)
    }

    pub fn word_momentum(&self) -> Momentum {
        if self.epoch < self.calm_until || self.is_last() { Momentum::NONE } else { WORD_MOMENTUM[self.stage()] }
    }

    pub fn document_momentum(&self) -> Momentum {
        match self.phase {
            Phase::Exploring { .. } if self.epoch >= self.calm_until => self.shaking,
            Phase::Settling { since } if self.epoch > since => DOCUMENT_MOMENTUM[1],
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
                if self.epoch >= most || self.epoch >= least && gain.abs() < self.tolerance {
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
