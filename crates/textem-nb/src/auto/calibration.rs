//! Sets how sure the blend is: its mean certainty must be its accuracy.

use super::blend::{Blend, HeldOut, Scores};
use super::examples::{Examples, Kind};
use super::memory::Tuning;
use super::tuning::{AGREEMENT_POWER, AGREEMENT_WORTH, CATCH_ALL_WEIGHTS, FEWEST_PROBES, UNCHECKED_WORTH, priors};

/// What the folds' fits made of the documents that were hidden from them.
#[derive(Clone, Copy)]
pub(super) struct Checks<'a> {
    pub held_out: &'a [HeldOut],
    /// Each fold's scores on the same unlabeled documents.
    pub probes: &'a [Vec<Scores>],
    pub scorers: usize,
}

impl Checks<'_> {
    /// A guess at the accuracy that needs no label, from how often fits on different labels disagree.
    /// Folds that share most of their labels disagree less, by the jackknife's factor.
    fn accuracy_by_agreement(&self, classes: usize) -> Option<f64> {
        let (mut different, mut compared) = (0, 0);
        for (place, first) in self.probes.iter().enumerate() {
            for second in &self.probes[..place] {
                different += first.iter().zip(second).filter(|(a, b)| a.guess() != b.guess()).count();
                compared += first.len();
            }
        }
        let disagreement = different as f64 / compared as f64 * (self.probes.len() as f64 - 1.0).sqrt();
        let chance_error = 1.0 - 1.0 / classes as f64;
        (compared >= FEWEST_PROBES)
            .then(|| 1.0 - chance_error * (1.0 - (1.0 - disagreement / chance_error).max(0.0).powf(AGREEMENT_POWER)))
    }
}

/// The blend by the held-out labels, and by what `earlier` ones settled, when the model had that `share` of its documents.
pub(super) fn tune(examples: &Examples, runs: Checks<'_>, earlier: &Tuning, share: f64) -> Tuning {
    // The labels behind an earlier blend say less and less of a model that has grown.
    let (classes, evidence) = (earlier.blend.bias.len(), earlier.evidence * share);
    let scorers = runs.scorers;
    let trust = |labels: f64| labels / (labels + UNCHECKED_WORTH);
    let kept =
        if earlier.evidence > 0.0 && !earlier.matches_shares { trust(evidence) / trust(earlier.evidence) } else { 1.0 };
    let (mut blend, fresh) = (Blend::unchecked(scorers, classes), runs.held_out.len() as f64);
    if earlier.blend.weights.len() == scorers {
        blend = blend.toward(&earlier.blend, kept);
    }
    if fresh > 0.0 {
        let own = match earlier.matches_shares {
            true => Blend::fit(runs.held_out, &CATCH_ALL_WEIGHTS[..scorers], classes),
            false => calibrated(examples, runs, classes, share == 0.0),
        };
        blend = blend.toward(&own, fresh / (fresh + evidence));
    }
    Tuning { blend, evidence: evidence + fresh, ..earlier.clone() }
}

fn calibrated(examples: &Examples, runs: Checks<'_>, classes: usize, is_first_fit: bool) -> Blend {
    let blend = Blend::fit(runs.held_out, priors(runs.scorers), classes);
    let counts = |document: &&HeldOut| examples.all[document.row].kind == Kind::Label { random: examples.are_picks };
    let judged: Vec<&HeldOut> = runs.held_out.iter().filter(counts).collect();
    let right = judged.iter().filter(|document| blend.verdict(&document.scores).class == document.class).count();

    // In an update the folds share the earlier model, so their agreement says little.
    let agreement = runs.accuracy_by_agreement(classes).filter(|_| is_first_fit);
    let (guess, worth) = agreement.map_or((0.5 + 0.5 / classes as f64, 2.0), |guess| (guess, AGREEMENT_WORTH));
    let total = judged.len() as f64 + worth;
    let mut accuracy = (right as f64 + worth * guess) / total;
    if is_first_fit {
        accuracy = with_one_more_label(accuracy, examples.rows_where(Kind::can_hide).len(), classes);
    }
    let probes: Vec<_> = runs.probes.iter().flatten().collect();
    let probes_share = if agreement.is_some() { worth / total } else { 0.0 };
    if judged.is_empty() && agreement.is_none() {
        blend
    } else {
        blend.calibrated(&judged, &probes, probes_share, accuracy)
    }
}

/// A fold lacks some labels, which matters when a class has only two or three. This carries an accuracy over to the
/// full set, taking the odds of doing better than chance to grow almost in step with the labels in a class; more slowly
/// for a few classes, where a fit that looks good may just be lucky.
fn with_one_more_label(accuracy: f64, labels: usize, classes: usize) -> f64 {
    let (chance, each) = (1.0 / classes as f64, (labels as f64 / classes as f64).max(2.0));
    let (skill, growth) = (((accuracy - chance) / (1.0 - chance)).max(0.0), (each / (each - 1.0)).powf(1.0 - chance));
    chance + (1.0 - chance) * growth * skill / (1.0 + (growth - 1.0) * skill)
}
