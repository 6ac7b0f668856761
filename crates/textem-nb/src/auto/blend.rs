//! Lets the held-out labels decide how much each scorer counts, and how sure the result may be.

use std::array::from_fn;

use nalgebra::{DMatrix, SMatrix, SVector};
use serde::{Deserialize, Serialize};
use textem_math::{Sample, best, softmax, top};

use super::linear::damping;
use crate::Verdict;
use crate::auto::tuning::{
    BIAS_DEVIATION, MOST_SCORES, PRIOR_WEIGHTS, SCORERS, TOO_FEW, UNCHECKED_SCALE, WEIGHT_DEVIATIONS,
};

/// A labeled document, judged by a fit that had it hidden.
pub(super) struct HeldOut {
    pub row: usize,
    pub class: usize,
    pub weight: f64,
    pub scores: Scores,
    /// Whether the labels alone got it right.
    pub right_alone: bool,
}

/// Classes with a document's score by each scorer. Of many classes, a sample stands for the unlikely ones.
pub(super) struct Scores {
    classes: Vec<(u32, [f32; SCORERS])>,
    /// Where the sample starts, and the log of the number of classes that each of its members stands for.
    sampled: (usize, f64),
}

impl Scores {
    /// Keeps about `kept` of `all`, the `given` class among them. `turn` varies the sample.
    pub fn new(all: Vec<(u32, [f32; SCORERS])>, kept: usize, given: Option<usize>, turn: usize) -> Self {
        if all.len() <= kept {
            return Self { sampled: (all.len(), 0.0), classes: all };
        }
        let mut chosen = top(all.iter().map(|&(_, scores)| prior_blend(scores)), kept / 2);
        chosen.extend(given.filter(|given| !chosen.contains(given)));
        let (exact, step) = (chosen.len(), (2 * all.len()).div_ceil(kept));
        chosen.sort_unstable();
        let sample = (turn % step..all.len()).step_by(step).filter(|class| chosen.binary_search(class).is_err());
        let classes = chosen.iter().copied().chain(sample).map(|class| all[class]).collect();
        Self { classes, sampled: (exact, (step as f64).ln()) }
    }

    /// The likeliest class by the prior blend.
    pub fn guess(&self) -> u32 {
        self.classes[best(self.classes.iter().map(|&(_, scores)| prior_blend(scores)))].0
    }

    /// Turns these classes' blended scores into probabilities, and returns the log of their sum before that.
    fn softmax(&self, blended: &mut [f64]) -> f64 {
        blended[self.sampled.0..].iter_mut().for_each(|score| *score += self.sampled.1);
        softmax(blended, None)
    }
}

fn prior_blend(scores: [f32; SCORERS]) -> f64 {
    weighted(PRIOR_WEIGHTS, scores)
}

fn weighted(weights: [f64; SCORERS], scores: [f32; SCORERS]) -> f64 {
    weights.iter().zip(scores).map(|(weight, score)| weight * f64::from(score)).sum()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Blend {
    pub weights: [f64; SCORERS],
    pub bias: Vec<f64>,
}

/// A sample with a bounded number of scores.
fn thinned<'a>(held_out: impl Iterator<Item = &'a HeldOut> + Clone) -> impl Iterator<Item = &'a HeldOut> {
    let scores: usize = held_out.clone().map(|document| document.scores.classes.len()).sum();
    let sample = Sample { share: MOST_SCORES as f64 / scores as f64, seed: 0 };
    held_out.filter(move |document| sample.has(document.row))
}

/// Solves `curvature · step = −slope` by Cramer's rule, from the curvature's upper triangle. A weight that is held `at_bound`
/// does not pull on the others.
fn newton_step(
    curvature: SMatrix<f64, SCORERS, SCORERS>,
    slope: [f64; SCORERS],
    at_bound: [bool; SCORERS],
) -> [f64; SCORERS] {
    let entry =
        |a: usize, b: usize| if a != b && (at_bound[a] || at_bound[b]) { 0.0 } else { curvature[(a.min(b), a.max(b))] };
    let determinant = |replaced| {
        DMatrix::from_fn(SCORERS, SCORERS, |a, b| if Some(b) == replaced { -slope[a] } else { entry(a, b) })
            .determinant()
    };
    from_fn(|part| determinant(Some(part)) / determinant(None))
}

impl Blend {
    /// The blend when no label can be held out.
    pub fn unchecked(classes: usize) -> Self {
        Self { weights: PRIOR_WEIGHTS, bias: vec![0.0; classes] }.scaled(UNCHECKED_SCALE)
    }

    /// A `share` of the way to another.
    pub fn toward(&self, other: &Self, share: f64) -> Self {
        let between = |own: f64, other: f64| own + share * (other - own);
        Self {
            weights: from_fn(|part| between(self.weights[part], other.weights[part])),
            bias: self.bias.iter().zip(&other.bias).map(|(&own, &other)| between(own, other)).collect(),
        }
    }

    /// Minimizes the held-out log loss, with all weights at least 0 and near `priors`, by damped Newton steps.
    pub(super) fn fit(held_out: &[HeldOut], priors: [f64; SCORERS], classes: usize) -> Self {
        let mut blend = Self { weights: priors, bias: vec![0.0; classes] };
        if held_out.is_empty() {
            return blend;
        }
        let (mut loss, mut direction) = blend.newton(thinned(held_out.iter()), priors);
        let mut step = 1.0;
        for _ in 0..40 {
            let mut trial = blend.clone();
            trial.weights = from_fn(|part| (blend.weights[part] + step * direction.weights[part]).max(0.0));
            trial.bias.iter_mut().zip(&direction.bias).for_each(|(bias, change)| *bias += step * change);
            let (trial_loss, trial_direction) = trial.newton(thinned(held_out.iter()), priors);
            let gain = loss - trial_loss;
            if gain > 0.0 {
                (blend, loss, direction, step) = (trial, trial_loss, trial_direction, 1.0);
            } else {
                step /= 2.0;
            }
            if gain.abs() < 1e-5 * loss {
                break;
            }
        }
        let pull = (TOO_FEW / held_out.len() as f64).powi(2).min(3.0);
        blend.weights.iter_mut().zip(priors).for_each(|(weight, prior)| *weight += pull * prior);
        blend.scaled((1.0 + pull).recip())
    }

    /// The loss, and a step that uses the weights' full curvature and each bias's own.
    fn newton<'a>(&self, held_out: impl Iterator<Item = &'a HeldOut>, priors: [f64; SCORERS]) -> (f64, Self) {
        let (precisions, bias_precision) =
            (WEIGHT_DEVIATIONS.map(|deviation| deviation.powi(-2)), BIAS_DEVIATION.powi(-2));
        let offsets: [f64; SCORERS] = from_fn(|part| self.weights[part] - priors[part]);
        let mut slope: [f64; SCORERS] = from_fn(|part| precisions[part] * offsets[part]);
        let mut curvature = SMatrix::from_diagonal(&SVector::from(precisions));
        let mut biases: Vec<(f64, f64)> =
            self.bias.iter().map(|bias| (bias_precision * bias, bias_precision)).collect();
        let mut loss = slope.iter().zip(offsets).map(|(slope, offset)| slope * offset).sum::<f64>() / 2.0
            + self.bias.iter().map(|bias| bias_precision * bias * bias / 2.0).sum::<f64>();
        let mut shares = Vec::new();
        for document in held_out {
            self.scores(&document.scores, &mut shares);
            let given =
                document.scores.classes.iter().position(|score| score.0 as usize == document.class).unwrap_or(0);
            let (own, weight) = (shares[given], document.weight);
            loss += weight * (document.scores.softmax(&mut shares) - own);
            let mut mean = [0.0; SCORERS];
            for (&(class, scores), share) in document.scores.classes.iter().zip(&shares) {
                let (scores, bias) = (scores.map(f64::from), &mut biases[class as usize]);
                *bias = (bias.0 + weight * share, bias.1 + weight * share * (1.0 - share));
                for part in 0..SCORERS {
                    mean[part] += share * scores[part];
                    (part..SCORERS)
                        .for_each(|other| curvature[(part, other)] += weight * share * scores[part] * scores[other]);
                }
            }
            biases[document.class].0 -= weight;
            for part in 0..SCORERS {
                slope[part] += weight * (mean[part] - f64::from(document.scores.classes[given].1[part]));
                (part..SCORERS).for_each(|other| curvature[(part, other)] -= weight * mean[part] * mean[other]);
            }
        }
        let weights = newton_step(curvature, slope, from_fn(|part| self.weights[part] == 0.0 && slope[part] > 0.0));
        // Raising one bias acts like lowering all others, so their steps overlap.
        let overlap = 1.0 - 1.0 / self.bias.len() as f64;
        (loss, Self { weights, bias: biases.iter().map(|(slope, curvature)| -overlap * slope / curvature).collect() })
    }

    fn scores(&self, document: &Scores, scores: &mut Vec<f64>) {
        let score = |&(class, own): &(u32, _)| weighted(self.weights, own) + self.bias[class as usize];
        scores.clear();
        scores.extend(document.classes.iter().map(score));
    }

    pub(super) fn verdict(&self, document: &Scores) -> Verdict {
        self.judge(document, 0).0
    }

    /// The verdict, and the probability of a `given` class.
    pub(super) fn judge(&self, document: &Scores, given: usize) -> (Verdict, f64) {
        let mut scores = Vec::new();
        self.scores(document, &mut scores);
        let place = best(scores.iter());
        let damping = damping(scores[place]);
        scores.iter_mut().for_each(|score| *score *= damping);
        document.softmax(&mut scores);
        let support =
            document.classes.iter().position(|class| class.0 as usize == given).map_or(0.0, |own| scores[own]);
        (Verdict { class: document.classes[place].0 as usize, probability: scores[place] }, support)
    }

    pub fn scaled(&self, factor: f64) -> Self {
        Self {
            weights: self.weights.map(|weight| factor * weight),
            bias: self.bias.iter().map(|bias| factor * bias).collect(),
        }
    }

    /// Scales the blend until its mean certainty is `accuracy`. Log loss would leave it too modest, since a few
    /// documents that are far off, or mislabeled, weigh heavily in it. The `probes` have `probes_share` of the mean.
    pub(super) fn calibrated(
        &self,
        held_out: &[&HeldOut],
        probes: &[&Scores],
        probes_share: f64,
        accuracy: f64,
    ) -> Self {
        let labeled: Vec<&Scores> = thinned(held_out.iter().copied()).map(|document| &document.scores).collect();
        let (mut low, mut high) = (0.02_f64, 100.0);
        for _ in 0..12 {
            let middle = (low * high).sqrt();
            let blend = self.scaled(middle);
            let mean = |documents: &[&Scores]| {
                documents.iter().map(|scores| blend.verdict(scores).probability / documents.len() as f64).sum::<f64>()
            };
            let certainty = (1.0 - probes_share) * mean(&labeled) + probes_share * mean(probes);
            *if certainty > accuracy { &mut high } else { &mut low } = middle;
        }
        self.scaled((low * high).sqrt())
    }
}
