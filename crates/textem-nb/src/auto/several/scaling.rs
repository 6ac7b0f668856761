//! From an SVM's score to a label's probability, and from that to a yes or no.

use nalgebra::{Matrix5, Vector5};
use textem_math::logistic;

use super::{HeldOut, probabilities};
use crate::auto::blend::Blend;
use crate::auto::examples::Examples;
use crate::auto::tuning::{
    SCALING_DEVIATIONS, SCALING_PRIORS, SCALING_ROUNDS, TAG_BIAS_DEVIATION, THRESHOLD, THRESHOLD_PULL,
};
use crate::model::chosen;
use crate::training::{Several, TagCounts};

/// Platt's scaling. All labels share the slopes, and a bias that follows the log of their `sizes`; each has a small bias of
/// its own on top. All have normal priors, and are fitted by Newton's steps in turn.
pub(super) fn fit(held_out: &[HeldOut], examples: &Examples, sizes: &[usize], has_vectors: bool) -> Blend {
    let logs: Vec<f64> = sizes.iter().map(|&size| (size as f64 + 1.0).ln()).collect();
    let mean = logs.iter().sum::<f64>() / logs.len() as f64;
    let priors = if has_vectors {
        [
            -3.0,
            0.0,
            crate::auto::tuning::tn("S0", 3.0),
            crate::auto::tuning::tn("S1", 4.0),
            crate::auto::tuning::tn("S2", 0.5),
        ]
        .map(f64::from)
    } else {
        SCALING_PRIORS
    };
    let (priors, precisions) =
        (Vector5::from(priors), Vector5::from(SCALING_DEVIATIONS.map(|deviation| deviation.powi(-2))));
    let (mut shared, mut own, precision) = (priors, vec![0.0; sizes.len()], TAG_BIAS_DEVIATION.powi(-2));
    for round in 0..SCALING_ROUNDS {
        let (mut slope, mut curvature) =
            ((shared - priors).component_mul(&precisions), Matrix5::from_diagonal(&precisions));
        let mut of_classes: Vec<(f64, f64)> = own.iter().map(|own| (precision * own, precision)).collect();
        for (row, margins) in held_out {
            for (class, (slope_of, curvature_of)) in of_classes.iter_mut().enumerate() {
                let more = |scorer: usize| if has_vectors { margins[scorer][class].into() } else { 0.0 };
                let features = Vector5::new(1.0, logs[class] - mean, margins[0][class].into(), more(1), more(2));
                let probability = logistic(shared.dot(&features) + own[class]);
                let error = probability - f64::from(examples.classes_of(*row).contains(&class));
                let weight = probability * (1.0 - probability);
                (*slope_of, *curvature_of) = (*slope_of + error, *curvature_of + weight);
                slope += error * features;
                curvature += weight * features * features.transpose();
            }
        }
        if round < SCALING_ROUNDS / 2 || round % 2 == 1 {
            let step = curvature.try_inverse().map_or_else(Vector5::zeros, |inverse| inverse * slope);
            shared -= step / (step.amax() / 2.0).max(1.0);
        } else {
            own.iter_mut()
                .zip(of_classes)
                .for_each(|(own, (slope, curvature))| *own -= (slope / curvature).clamp(-1.0, 1.0));
        }
    }
    let bias = own.iter().zip(logs).map(|(own, log)| own + shared[0] + shared[1] * (log - mean));
    let mut weights = vec![0.0, shared[2].max(0.1)];
    weights.extend(has_vectors.then_some([0.0, shared[3].max(0.0), shared[4].max(0.0)]).into_iter().flatten());
    Blend { weights, bias: bias.collect() }
}

/// The probability from which giving a label makes the held-out micro and macro F1 highest. Few labels keep it near
/// the usual one.
pub(super) fn threshold(held_out: &[HeldOut], examples: &Examples, blend: &Blend, several: Several) -> f64 {
    let thresholds: Vec<f64> = (2..=12).map(|step| f64::from(step) / 20.0).collect();
    let mut counts = vec![TagCounts::new(blend.bias.len()); thresholds.len()];
    for (row, margins) in held_out {
        let probabilities = probabilities(margins, blend);
        for (counts, &threshold) in counts.iter_mut().zip(&thresholds) {
            counts.add(examples.classes_of(*row), &chosen(&probabilities, Several { threshold, ..several }));
        }
    }
    let best = thresholds[textem_math::best(counts.iter().map(|counts| counts.micro_f1() + counts.macro_f1()))];
    THRESHOLD + (best - THRESHOLD) * held_out.len() as f64 / (held_out.len() as f64 + THRESHOLD_PULL)
}
