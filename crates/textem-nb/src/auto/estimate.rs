//! Judges the finished blend on the labels that were hidden from it.

use super::blend::{Blend, HeldOut};
use super::examples::{Examples, Kind};
use super::tuning::{STALE_GROWTH, WORD_SCORERS};
use crate::rows::{document, fingerprint};
use crate::training::{Task, Trace};
use crate::{Effect, Estimate, Hits};

/// The labels with their held-out scores, and for each example, the row that it is a copy of.
pub(super) struct Trial<'a> {
    pub examples: &'a Examples,
    pub held_out: &'a [HeldOut],
    pub originals: &'a [usize],
}

impl Trial<'_> {
    fn judged(&self) -> impl Iterator<Item = &HeldOut> {
        self.held_out.iter().filter(|document| self.examples.all[document.row].kind.is_label())
    }

    /// By given class.
    pub fn hits(&self, blend: &Blend) -> Vec<Hits> {
        let mut hits = vec![Hits::default(); blend.bias.len()];
        self.judged()
            .for_each(|document| hits[document.class].add(blend.verdict(&document.scores).class == document.class));
        hits
    }

    /// Records the estimate and each label's verdict in the task. The classes have these `shares` of the corpus, and the
    /// labels are known to have others if they `are_skewed`.
    pub fn record(&self, task: &mut Task<'_>, blend: &Blend, shares: &[f64], are_skewed: bool) {
        let (examples, documents) = (self.examples, task.training.documents());
        // Earlier labels cannot be hidden again. Their verdicts stand while the model is much as it was.
        let is_current = |earlier: &Estimate| {
            earlier.classes.len() == shares.len() && documents as f64 <= STALE_GROWTH * earlier.documents as f64
        };
        let fresh = Estimate { classes: vec![Hits::default(); shares.len()], documents, ..Estimate::default() };
        let mut estimate = task.training.estimate.take().filter(is_current).unwrap_or(fresh);
        let earlier = estimate.overall();
        if examples.are_picks && estimate.random.is_none() && earlier.total < self.held_out.len() {
            estimate.random = Some(Hits::default());
        }

        let (mut effect, mut alone, mut traces) = (Effect::default(), vec![Hits::default(); shares.len()], Vec::new());
        for &HeldOut { row, class, ref scores, right_alone, .. } in self.judged() {
            let (verdict, support) = blend.judge(scores, class);
            let (right, trace) =
                (verdict.class == class, Trace { given: Some(class), verdict: Some(verdict), support });
            traces.push((fingerprint(document(&examples.rows, row)), trace));
            if examples.all[row].kind == (Kind::Label { random: examples.are_picks }) {
                estimate.random.iter_mut().for_each(|hits| hits.add(right));
                alone[class].add(right_alone);
                effect.add(right, right_alone);
            } else if estimate.random.is_none() {
                continue;
            }
            estimate.classes[class].add(right);
            estimate.copies += usize::from(self.originals[row] != row);
        }
        if let Some(hits) = &mut estimate.random {
            // A class's only label is never hidden, since no fit without it could be right.
            let lone = examples.rows_where(|kind| kind == Kind::Label { random: true }).len();
            let lone = lone.saturating_sub(effect.without.total);
            (hits.total, effect.without.total) = (hits.total + lone, effect.without.total + lone);
        }
        let is_weighted = estimate.random.is_none() && (are_skewed || are_even(&task.training.class_sizes, shares));
        estimate.shares = is_weighted.then(|| shares.to_vec());
        effect.weighted = is_weighted.then(|| estimate.weighted(&alone).0);
        let (effect, has_vectors) =
            ((task.training.updates == 0).then_some(effect), blend.weights.len() > WORD_SCORERS);
        estimate.unlabeled = effect.filter(|_| task.training.unlabeled > 0 && !has_vectors);
        estimate.vectors = effect.filter(|_| has_vectors);
        task.seen.record(traces);
        task.training.estimate = Some(estimate);
    }
}

/// Whether labels in these numbers were more likely picked so many a class than drawn from these `shares`.
fn are_even(labels: &[usize], shares: &[f64]) -> bool {
    let used = || labels.iter().zip(shares).filter(|(labels, _)| **labels > 0);
    let (classes, all) = (used().count() as f64, used().map(|(_, share)| share).sum::<f64>());
    used().map(|(&labels, share)| labels as f64 * (classes * share / all).ln()).sum::<f64>() < 0.0
}
