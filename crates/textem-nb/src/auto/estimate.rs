//! Judges the blend on the labels that were hidden from it, and matches its certainty to its accuracy.

use super::blend::{Blend, HeldOut};
use super::cross_fit::CrossFit;
use super::memory::{Kind, Memory};
use crate::auto::tuning::{AGREEMENT_WORTH, PRIOR_WEIGHTS, SCORERS, UNCHECKED_SCALE};
use crate::rows::{self, fingerprint};
use crate::training::Task;
use crate::{Effect, Estimate, Hits};

/// Fits and calibrates the blend, and records the estimate and each label's held-out verdict in the task.
/// Also returns the blend's weights before calibration.
pub(super) fn judge(
    task: &mut Task<'_>,
    memory: &Memory,
    runs: &CrossFit<'_>,
    earlier: Option<&Memory>,
) -> (Blend, [f64; SCORERS]) {
    let (classes, held_out) = (task.targets.classes.len(), &runs.held_out);
    // Earlier labels shaped the earlier unlabeled counts, and cannot be hidden from those. They keep their verdicts,
    // and since they would flatter EM, they speak only through the earlier blend.
    let earlier = earlier.filter(|earlier| earlier.unlabeled.entries() > 0);
    let settled = earlier.map_or(0, |earlier| earlier.examples.len());
    let unsettled = held_out.partition_point(|document| document.row < settled);
    let priors = earlier.and_then(|earlier| earlier.blend).unwrap_or(PRIOR_WEIGHTS);
    let blend = Blend::fit(&held_out[unsettled..], priors, classes);
    let is_judged = |row: usize| memory.examples[row].kind == Kind::Label;
    let fresh: Vec<&HeldOut> = held_out[unsettled..].iter().filter(|document| is_judged(document.row)).collect();
    let (mut hits, mut effect) = (vec![Hits::default(); classes], Effect::default());
    for row in (0..settled).filter(|&row| is_judged(row)) {
        let class = memory.examples[row].class;
        task.seen
            .find(rows::document(&memory.rows, row), || None)
            .flatten()
            .inspect(|verdict| hits[class].add(verdict.class == class));
    }
    for document in &fresh {
        let right = blend.verdict(&document.scores).class == document.class;
        hits[document.class].add(right);
        effect.without.add(document.right_alone);
        effect.fixed += usize::from(right && !document.right_alone);
        effect.broken += usize::from(!right && document.right_alone);
    }
    let estimate =
        Estimate { classes: hits, unlabeled: (task.training.unlabeled > 0 && settled == 0).then_some(effect) };

    let Hits { right, total } = estimate.overall();
    let agreement = runs.accuracy_by_agreement(classes).filter(|_| settled == 0);
    let (guess, worth) = agreement.map_or((0.5 + 0.5 / classes as f64, 2.0), |guess| (guess, AGREEMENT_WORTH));
    let probes: Vec<_> = runs.probes.iter().flatten().collect();
    let probes_share = if agreement.is_some() { worth / (total as f64 + worth) } else { 0.0 };
    let accuracy = with_one_more_label((right as f64 + worth * guess) / (total as f64 + worth), total, classes);
    let calibrated = if held_out.is_empty() {
        blend.scaled(UNCHECKED_SCALE)
    } else {
        blend.calibrated(held_out, &probes, probes_share, accuracy)
    };

    let key = |row| fingerprint(rows::document(&memory.rows, row));
    let verdicts = fresh.iter().map(|document| (key(document.row), Some(calibrated.verdict(&document.scores))));
    task.seen.judge(verdicts.collect());
    task.training.estimate = Some(estimate);
    (calibrated, blend.weights)
}

/// A fold lacks some labels, which matters when a class has only two or three. This carries an accuracy over to the
/// full set, taking the odds of doing better than chance to grow almost in step with the labels in a class; more slowly
/// for a few classes, where a fit that looks good may just be lucky.
fn with_one_more_label(accuracy: f64, labels: usize, classes: usize) -> f64 {
    let (chance, each) = (1.0 / classes as f64, (labels as f64 / classes as f64).max(2.0));
    let (skill, growth) = (((accuracy - chance) / (1.0 - chance)).max(0.0), (each / (each - 1.0)).powf(1.0 - chance));
    chance + (1.0 - chance) * growth * skill / (1.0 + (growth - 1.0) * skill)
}
