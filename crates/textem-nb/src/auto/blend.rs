//! Lets the held-out labels decide how much EM and the ridge each count, and how sure the result may be.

use textem_math::{Sample, best, softmax, top};

use super::linear::damping;
use crate::Verdict;

/// The normal priors on the weights of EM and of the ridge, and on each class's bias.
pub(super) const PRIOR_WEIGHTS: [f64; 2] = [0.8, 3.0];
const WEIGHT_DEVIATIONS: [f64; 2] = [0.3, 3.0];
const BIAS_DEVIATION: f64 = 0.2;
/// With about this few labels, held-out scores often point the wrong way by chance, both weights shrink to nearly 0, and
/// noise decides their ratio. So the priors are added back, by a factor that is 1 here and fades as labels grow.
const TOO_FEW: f64 = 12.0;
/// The blend and its temperature are fitted on about so many scores at most.
const MOST_SCORES: usize = 400_000;

/// A labeled document, judged by a fit that had it hidden.
pub(super) struct HeldOut {
    pub row: usize,
    pub class: usize,
    pub weight: f64,
    pub scores: Scores,
    /// Whether the labels alone got it right.
    pub right_alone: bool,
}

/// Classes with a document's scores by EM and by the ridge. Of many classes, a sample stands for the unlikely ones.
pub(super) struct Scores {
    classes: Vec<(u32, [f32; 2])>,
    /// Where the sample starts, and the log of the number of classes that each of its members stands for.
    sampled: (usize, f64),
}

impl Scores {
    /// Keeps about `kept` of `all`, the `given` class among them. `turn` varies the sample.
    pub fn new(all: Vec<(u32, [f32; 2])>, kept: usize, given: Option<usize>, turn: usize) -> Self {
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

fn prior_blend(scores: [f32; 2]) -> f64 {
    PRIOR_WEIGHTS[0] * f64::from(scores[0]) + PRIOR_WEIGHTS[1] * f64::from(scores[1])
}

#[derive(Clone)]
pub(super) struct Blend {
    pub weights: [f64; 2],
    pub bias: Vec<f64>,
}

/// A sample with a bounded number of scores.
fn thinned(held_out: &[HeldOut]) -> impl Iterator<Item = &HeldOut> + Clone {
    let scores: usize = held_out.iter().map(|document| document.scores.classes.len()).sum();
    let sample = Sample { share: MOST_SCORES as f64 / scores as f64, seed: 0 };
    held_out.iter().filter(move |document| sample.has(document.row))
}

impl Blend {
    /// Minimizes the held-out log loss, with both weights at least 0 and near `priors`, by damped Newton steps.
    pub fn fit(held_out: &[HeldOut], priors: [f64; 2], classes: usize) -> Self {
        let mut blend = Self { weights: priors, bias: vec![0.0; classes] };
        if held_out.is_empty() {
            return blend;
        }
        let (mut loss, mut direction) = blend.newton(thinned(held_out), priors);
        let mut step = 1.0;
        for _ in 0..40 {
            let mut trial = blend.clone();
            trial.weights = [0, 1].map(|part| (blend.weights[part] + step * direction.weights[part]).max(0.0));
            trial.bias.iter_mut().zip(&direction.bias).for_each(|(bias, change)| *bias += step * change);
            let (trial_loss, trial_direction) = trial.newton(thinned(held_out), priors);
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
    fn newton<'a>(&self, held_out: impl Iterator<Item = &'a HeldOut>, priors: [f64; 2]) -> (f64, Self) {
        let (precisions, bias_precision) =
            (WEIGHT_DEVIATIONS.map(|deviation| deviation.powi(-2)), BIAS_DEVIATION.powi(-2));
        let offsets = [0, 1].map(|part| self.weights[part] - priors[part]);
        let mut slope = [0, 1].map(|part| precisions[part] * offsets[part]);
        let mut curvature = [[precisions[0], 0.0], [0.0, precisions[1]]];
        let mut biases: Vec<(f64, f64)> =
            self.bias.iter().map(|bias| (bias_precision * bias, bias_precision)).collect();
        let mut loss = (slope[0] * offsets[0] + slope[1] * offsets[1]) / 2.0
            + self.bias.iter().map(|bias| bias_precision * bias * bias / 2.0).sum::<f64>();
        let mut shares = Vec::new();
        for document in held_out {
            self.scores(&document.scores, &mut shares);
            let given =
                document.scores.classes.iter().position(|score| score.0 as usize == document.class).unwrap_or(0);
            let (own, weight) = (shares[given], document.weight);
            loss += weight * (document.scores.softmax(&mut shares) - own);
            let mut mean = [0.0; 2];
            for (&(class, scores), share) in document.scores.classes.iter().zip(&shares) {
                let (scores, bias) = (scores.map(f64::from), &mut biases[class as usize]);
                *bias = (bias.0 + weight * share, bias.1 + weight * share * (1.0 - share));
                for part in 0..2 {
                    mean[part] += share * scores[part];
                    (0..2).for_each(|other| curvature[part][other] += weight * share * scores[part] * scores[other]);
                }
            }
            biases[document.class].0 -= weight;
            for part in 0..2 {
                slope[part] += weight * (mean[part] - f64::from(document.scores.classes[given].1[part]));
                (0..2).for_each(|other| curvature[part][other] -= weight * mean[part] * mean[other]);
            }
        }
        let at_bound = (0..2).any(|part| self.weights[part] == 0.0 && slope[part] > 0.0);
        let cross = if at_bound { 0.0 } else { curvature[0][1] };
        let determinant = curvature[0][0] * curvature[1][1] - cross * cross;
        let weights =
            [0, 1].map(|part| (cross * slope[1 - part] - curvature[1 - part][1 - part] * slope[part]) / determinant);
        // Raising one bias acts like lowering all others, so their steps overlap.
        let overlap = 1.0 - 1.0 / self.bias.len() as f64;
        (loss, Self { weights, bias: biases.iter().map(|(slope, curvature)| -overlap * slope / curvature).collect() })
    }

    fn scores(&self, document: &Scores, scores: &mut Vec<f64>) {
        let score = |&(class, [em, ridge]): &(u32, [f32; 2])| {
            self.weights[0] * f64::from(em) + self.weights[1] * f64::from(ridge) + self.bias[class as usize]
        };
        scores.clear();
        scores.extend(document.classes.iter().map(score));
    }

    pub fn verdict(&self, document: &Scores) -> Verdict {
        let mut scores = Vec::new();
        self.scores(document, &mut scores);
        let place = best(scores.iter());
        let damping = damping(scores[place]);
        scores.iter_mut().for_each(|score| *score *= damping);
        document.softmax(&mut scores);
        Verdict { class: document.classes[place].0 as usize, probability: scores[place] }
    }

    pub fn scaled(&self, factor: f64) -> Self {
        Self {
            weights: self.weights.map(|weight| factor * weight),
            bias: self.bias.iter().map(|bias| factor * bias).collect(),
        }
    }

    /// Scales the blend until its mean certainty is `accuracy`. Log loss would leave it too modest, since a few
    /// documents that are far off, or mislabeled, weigh heavily in it. The `probes` have `probes_share` of the mean.
    pub fn calibrated(&self, held_out: &[HeldOut], probes: &[&Scores], probes_share: f64, accuracy: f64) -> Self {
        let labeled: Vec<&Scores> = thinned(held_out).map(|document| &document.scores).collect();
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
