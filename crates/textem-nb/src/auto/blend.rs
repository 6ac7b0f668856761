//! Lets the held-out labels decide how much each scorer counts, and how sure the result may be.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};
use textem_math::{Sample, best, softmax, top};

use super::linear::damping;
use crate::Verdict;
use crate::auto::tuning::{
    ALL_SCORERS, BIAS_DEVIATION, MOST_SCORES, TOO_FEW, UNCHECKED_SCALE, UNCHECKED_WITH_VECTORS, WEIGHT_DEVIATIONS,
    priors,
};

/// A labeled document, judged by a fit that had it hidden.
pub(super) struct HeldOut {
    pub row: usize,
    pub class: usize,
    pub weight: f64,
    pub scores: Scores,
    /// Whether the labels alone got it right, or with vectors, the words alone.
    pub right_alone: bool,
}

/// Classes with a document's score by each scorer. Of many classes, a sample stands for the unlikely ones.
pub(super) struct Scores {
    classes: Vec<u32>,
    /// Those of each class in turn.
    values: Vec<f32>,
    /// Where the sample starts, and the log of the number of classes that each of its members stands for.
    sampled: (usize, f64),
}

impl Scores {
    /// Keeps about `kept` of `all` classes, the `given` one among them. `turn` varies the sample.
    pub fn new(all: &[&[f32]], kept: usize, given: Option<usize>, turn: usize) -> Self {
        let (count, priors) = (all[0].len(), priors(all.len()));
        let (classes, sampled) = if count <= kept {
            (Vec::from_iter(0..count), (count, 0.0))
        } else {
            let blended = (0..count).map(|class| weighted(priors, all.iter().map(|scores| &scores[class])));
            let mut chosen = top(blended, kept / 2);
            chosen.extend(given.filter(|given| !chosen.contains(given)));
            let (exact, step) = (chosen.len(), (2 * count).div_ceil(kept));
            chosen.sort_unstable();
            let sample = (turn % step..count).step_by(step).filter(|class| chosen.binary_search(class).is_err());
            (chosen.iter().copied().chain(sample).collect(), (exact, (step as f64).ln()))
        };
        let values = classes.iter().flat_map(|&class| all.iter().map(move |scores| scores[class])).collect();
        Self { classes: classes.into_iter().map(|class| class as u32).collect(), values, sampled }
    }

    fn each(&self) -> impl Iterator<Item = (usize, &[f32])> {
        let scores = self.values.chunks_exact(self.values.len() / self.classes.len());
        self.classes.iter().map(|&class| class as usize).zip(scores)
    }

    fn place_of(&self, class: usize) -> Option<usize> {
        self.classes.iter().position(|&own| own as usize == class)
    }

    /// The likeliest class by the prior blend.
    pub fn guess(&self) -> u32 {
        let priors = priors(self.values.len() / self.classes.len());
        self.classes[best(self.each().map(|(_, scores)| weighted(priors, scores)))]
    }

    /// Turns these classes' blended scores into probabilities, and returns the log of their sum before that.
    fn softmax(&self, blended: &mut [f64]) -> f64 {
        blended[self.sampled.0..].iter_mut().for_each(|score| *score += self.sampled.1);
        softmax(blended, None)
    }
}

fn weighted<'a>(weights: &[f64], scores: impl IntoIterator<Item = &'a f32>) -> f64 {
    weights.iter().zip(scores).map(|(weight, &score)| weight * f64::from(score)).sum()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Blend {
    pub weights: Vec<f64>,
    pub bias: Vec<f64>,
}

/// A sample with a bounded number of scores.
fn thinned<'a>(held_out: impl Iterator<Item = &'a HeldOut> + Clone) -> impl Iterator<Item = &'a HeldOut> {
    let scores: usize = held_out.clone().map(|document| document.scores.classes.len()).sum();
    let sample = Sample { share: MOST_SCORES as f64 / scores as f64, seed: 0 };
    held_out.filter(move |document| sample.has(document.row))
}

/// Solves `curvature · step = −slope`, from the curvature's upper triangle. A weight that is held `at_bound` does not
/// pull on the others.
fn newton_step(curvature: &DMatrix<f64>, slope: &[f64], at_bound: impl Fn(usize) -> bool) -> Vec<f64> {
    let entry =
        |a: usize, b: usize| if a != b && (at_bound(a) || at_bound(b)) { 0.0 } else { curvature[(a.min(b), a.max(b))] };
    let step = DMatrix::from_fn(slope.len(), slope.len(), entry).lu().solve(&-DVector::from_column_slice(slope));
    step.map_or_else(|| vec![0.0; slope.len()], |step| step.as_slice().to_vec())
}

impl Blend {
    /// The blend of so many scorers when no label can be held out.
    pub fn unchecked(scorers: usize, classes: usize) -> Self {
        let weights = if scorers == ALL_SCORERS { &UNCHECKED_WITH_VECTORS } else { priors(scorers) };
        Self { weights: weights.to_vec(), bias: vec![0.0; classes] }.scaled(UNCHECKED_SCALE)
    }

    /// A `share` of the way to another.
    pub fn toward(&self, other: &Self, share: f64) -> Self {
        let between = |own: &[f64], other: &[f64]| {
            own.iter().zip(other).map(|(own, other)| own + share * (other - own)).collect()
        };
        Self { weights: between(&self.weights, &other.weights), bias: between(&self.bias, &other.bias) }
    }

    /// Minimizes the held-out log loss, with all weights at least 0 and near `priors`, by damped Newton steps.
    pub(super) fn fit(held_out: &[HeldOut], priors: &[f64], classes: usize) -> Self {
        let mut blend = Self { weights: priors.to_vec(), bias: vec![0.0; classes] };
        if held_out.is_empty() {
            return blend;
        }
        let (mut loss, mut direction) = blend.newton(thinned(held_out.iter()), priors);
        let mut step = 1.0;
        for _ in 0..40 {
            let mut trial = blend.clone();
            let weights = trial.weights.iter_mut().zip(&direction.weights);
            weights.for_each(|(weight, change)| *weight = (*weight + step * change).max(0.0));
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
    fn newton<'a>(&self, held_out: impl Iterator<Item = &'a HeldOut>, priors: &[f64]) -> (f64, Self) {
        let precisions = DVector::from_fn(priors.len(), |part, _| WEIGHT_DEVIATIONS[part].powi(-2));
        let offsets: Vec<f64> = self.weights.iter().zip(priors).map(|(weight, prior)| weight - prior).collect();
        let mut slope: Vec<f64> =
            precisions.iter().zip(&offsets).map(|(precision, offset)| precision * offset).collect();
        let (mut curvature, bias_precision) = (DMatrix::from_diagonal(&precisions), BIAS_DEVIATION.powi(-2));
        let mut biases: Vec<(f64, f64)> =
            self.bias.iter().map(|bias| (bias_precision * bias, bias_precision)).collect();
        let mut loss = slope.iter().zip(offsets).map(|(slope, offset)| slope * offset).sum::<f64>() / 2.0
            + self.bias.iter().map(|bias| bias_precision * bias * bias / 2.0).sum::<f64>();
        let (mut shares, mut mean, parts) = (Vec::new(), vec![0.0; priors.len()], priors.len());
        for document in held_out {
            self.scores(&document.scores, &mut shares);
            let given = document.scores.place_of(document.class).unwrap_or(0);
            let (own, weight) = (shares[given], document.weight);
            loss += weight * (document.scores.softmax(&mut shares) - own);
            mean.fill(0.0);
            for ((class, scores), share) in document.scores.each().zip(&shares) {
                let bias = &mut biases[class];
                *bias = (bias.0 + weight * share, bias.1 + weight * share * (1.0 - share));
                for (part, (mean, &score)) in mean.iter_mut().zip(scores).enumerate() {
                    let weighted = share * f64::from(score);
                    *mean += weighted;
                    let column = &mut curvature.as_mut_slice()[part * parts..][..=part];
                    column
                        .iter_mut()
                        .zip(scores)
                        .for_each(|(sum, &other)| *sum += weight * weighted * f64::from(other));
                }
            }
            biases[document.class].0 -= weight;
            for part in 0..parts {
                slope[part] += weight * (mean[part] - f64::from(document.scores.values[given * parts + part]));
                (part..parts).for_each(|other| curvature[(part, other)] -= weight * mean[part] * mean[other]);
            }
        }
        let weights = newton_step(&curvature, &slope, |part| self.weights[part] == 0.0 && slope[part] > 0.0);
        // Raising one bias acts like lowering all others, so their steps overlap.
        let overlap = 1.0 - 1.0 / self.bias.len() as f64;
        (loss, Self { weights, bias: biases.iter().map(|(slope, curvature)| -overlap * slope / curvature).collect() })
    }

    fn scores(&self, document: &Scores, scores: &mut Vec<f64>) {
        scores.clear();
        scores.extend(document.each().map(|(class, own)| weighted(&self.weights, own) + self.bias[class]));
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
        let support = document.place_of(given).map_or(0.0, |own| scores[own]);
        (Verdict { class: document.classes[place] as usize, probability: scores[place] }, support)
    }

    pub fn scaled(&self, factor: f64) -> Self {
        Self {
            weights: self.weights.iter().map(|weight| factor * weight).collect(),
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
