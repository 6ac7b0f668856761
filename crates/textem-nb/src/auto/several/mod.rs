//! Several labels a document. Each has its own SVM, and held-out labels turn the scores into probabilities.

mod scaling;

use rayon::prelude::*;
use textem_math::{Table, add_scaled, logistic};

use super::blend::Blend;
use super::examples::Kind;
use super::features::{Latent, Weighting};
use super::linear::Linear;
use super::memory::{Memory, Tuning};
use super::pool::Pool;
use super::scorers::soft_em::fixed_sizes;
use super::scorers::svm::Svm;
use super::tuning::{FEWEST_SCORES, KEPT_SCORES, LEAST_KEPT, NO_SHARE, STALE_GROWTH, UNTAUGHT_BIAS};
use super::{folds, names};
use crate::model::chosen;
use crate::rows::{document, fingerprint};
use crate::training::{Several, TagCounts, Task};
use crate::{Estimate, Hits, Result};

/// A labeled row, with its scores by a fit that had it hidden.
type HeldOut = (usize, Vec<f32>);

pub(super) struct Setup<'a> {
    pub pool: &'a Pool<'a>,
    pub latent: Option<&'a Latent>,
    pub weighting: &'a Weighting,
    pub originals: &'a [usize],
    /// The share of the documents that came before this fit.
    pub earlier_share: f64,
    pub at_once: usize,
}

impl Setup<'_> {
    pub fn fit(&self, task: &mut Task<'_>) -> Result<(Linear, Memory)> {
        let (pool, (svm, usable, held_out)) = (self.pool, self.cross_fit(task)?);
        let (earlier, mut several) = (&pool.memory.tuning, task.training.several.unwrap_or_default());
        let (fresh, evidence) = (held_out.len() as f64, earlier.evidence * self.earlier_share);
        let own = scaling::fit(&held_out, pool.examples, &task.training.class_sizes);
        let threshold = scaling::threshold(&held_out, pool.examples, &own, several);
        // A new label has no earlier bias to keep.
        let (mut blend, share) = (earlier.blend.clone(), if evidence > 0.0 { fresh / (fresh + evidence) } else { 1.0 });
        (pool.memory.svm.columns()..pool.classes).for_each(|class| blend.bias[class] = own.bias[class]);
        let blend = blend.toward(&own, share);
        several.threshold += share * (threshold - several.threshold);
        task.training.several = Some(several);
        self.record(task, &held_out, &blend, several);

        let (svm, slope) = (svm.on_words(), blend.weights[1] as f32);
        let weights = Table::from_fn(pool.words(), pool.classes, |word, row| add_scaled(row, svm.row(word), slope));
        let bias = |class: usize| slope * svm.row(pool.words())[class] + blend.bias[class] as f32;
        let bias =
            (0..pool.classes).map(|class| if pool.taught[class] { bias(class) } else { UNTAUGHT_BIAS }).collect();
        let share = |&size: &usize| (size as f64 / several.documents.max(1) as f64).clamp(NO_SHARE, 1.0 - NO_SHARE);
        let shares = task.training.class_sizes.iter().map(share).collect();

        let visible: Vec<usize> =
            usable.into_iter().filter(|&row| pool.examples.all[row].kind != Kind::Anchor).collect();
        let tuning = Tuning { blend, evidence: evidence + fresh, ..earlier.clone() };
        let mut memory = Memory { sizes: fixed_sizes(pool, &visible), svm, tuning, ..pool.memory.clone() };
        memory.add_counts(&pool.sums(&visible), 1.0);
        Ok((Linear { weighting: self.weighting.clone(), weights, bias, shares, owners: None }, memory))
    }

    /// The SVM on all examples that count, their rows, and as many held-out scores as are needed.
    fn cross_fit(&self, task: &Task<'_>) -> Result<(Svm<'_>, Vec<usize>, Vec<HeldOut>)> {
        let (pool, seed) = (self.pool, task.params.seed);
        let fit = |visible: &[usize]| Svm::fit(pool, self.latent, visible, seed, task.job);
        let mut usable = pool.examples.rows_where(|kind| kind != Kind::Name);
        let mut svm = fit(&usable)?;
        let names = names::borne_out(pool, &svm);
        if !names.is_empty() {
            usable.extend(names);
            usable.sort_unstable();
            svm = fit(&usable)?;
        }
        let enough = KEPT_SCORES / pool.classes.max(FEWEST_SCORES) / 2;
        let (folds, mut held_out) =
            (folds::folds(pool.examples, self.originals, pool.classes, enough, seed), Vec::new());
        for folds in folds.chunks(self.at_once) {
            let score = |hidden: &Vec<usize>| {
                let svm =
                    fit(&Vec::from_iter(usable.iter().copied().filter(|row| hidden.binary_search(row).is_err())))?;
                Ok(hidden.iter().map(|&row| (row, svm.margins(row))).collect::<Vec<_>>())
            };
            held_out.extend(folds.par_iter().map(score).collect::<Result<Vec<_>>>()?.into_iter().flatten());
        }
        Ok((svm, usable, held_out))
    }

    /// Records the estimate, and each hidden document's probabilities.
    fn record(&self, task: &mut Task<'_>, held_out: &[HeldOut], blend: &Blend, several: Several) {
        let (examples, documents, classes) = (self.pool.examples, task.training.documents(), self.pool.classes);
        let is_current = |earlier: &Estimate| {
            earlier.classes.len() == classes && documents as f64 <= STALE_GROWTH * earlier.documents as f64
        };
        let mut estimate =
            task.training.estimate.take().filter(is_current).unwrap_or(Estimate { documents, ..Estimate::default() });
        let (mut counts, mut exact) = estimate.tags.take().unwrap_or((TagCounts::new(classes), Hits::default()));
        let mut kept = Vec::new();
        for (row, margins) in held_out {
            let probabilities = probabilities(margins, blend);
            if examples.all[*row].kind == (Kind::Label { random: examples.are_picks }) {
                exact.add(counts.add(examples.classes_of(*row), &chosen(&probabilities, several)));
                estimate.copies += usize::from(self.originals[*row] != *row);
            }
            let least = LEAST_KEPT.min(probabilities.iter().copied().fold(0.0, f64::max));
            let likely =
                (0..).zip(probabilities).filter(|pair| pair.1 >= least).map(|(class, share)| (class, share as f32));
            kept.push((fingerprint(document(&examples.rows, *row)), likely.collect()));
        }
        estimate.classes = counts.found();
        estimate.random = (examples.are_picks || estimate.random.is_some()).then_some(exact);
        estimate.tags = Some((counts, exact));
        task.seen.tags.record(kept);
        task.training.estimate = Some(estimate);
    }
}

fn probabilities(margins: &[f32], blend: &Blend) -> Vec<f64> {
    margins
        .iter()
        .zip(&blend.bias)
        .map(|(&margin, bias)| logistic(blend.weights[1] * f64::from(margin) + bias))
        .collect()
}
