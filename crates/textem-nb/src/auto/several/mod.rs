//! Several labels a document. Each has its own SVM, and held-out labels turn the scores into probabilities.

mod scaling;

use rayon::prelude::*;
use textem_math::{Table, add_scaled, logistic};

use super::blend::Blend;
use super::components::Gate;
use super::examples::Kind;
use super::features::Placed;
use super::linear::{Linear, OnVectors, weighted_sum};
use super::memory::{Memory, Tuning, VectorMemory};
use super::scorers::soft_em::fixed_sizes;
use super::scorers::svm::{Inputs, Svm};
use super::tuning::{FEWEST_SCORES, KEPT_SCORES, LEAST_KEPT, NO_SHARE, STALE_GROWTH, UNTAUGHT_BIAS};
use super::{Setup, folds, names};
use crate::model::chosen;
use crate::rows::{document, fingerprint};
use crate::training::{Several, TagCounts, Task};
use crate::{Effect, Estimate, Hits, Result};

/// A labeled row, with its scores by a fit that had it hidden: by the words, and by any vector and the names.
type HeldOut = (usize, Vec<Vec<f32>>);

/// The places of those three in a blend.
const SLOPES: [usize; 3] = [1, 3, 4];

impl Setup<'_> {
    pub(super) fn fit_several(&self, task: &mut Task<'_>) -> Result<(Linear, Memory)> {
        let (pool, (svm, usable, held_out)) = (self.pool, self.cross_fit(task)?);
        let (earlier, mut several) = (&pool.memory.tuning, task.training.several.unwrap_or_default());
        let (fresh, evidence) = (held_out.len() as f64, earlier.evidence * self.earlier_share);
        let own = scaling::fit(&held_out, pool.examples, &task.training.class_sizes, self.vectors.is_some());
        let threshold = scaling::threshold(&held_out, pool.examples, &own, several);
        // A new label has no earlier bias to keep.
        let (mut blend, share) = (earlier.blend.clone(), if evidence > 0.0 { fresh / (fresh + evidence) } else { 1.0 });
        (pool.memory.svm.columns()..pool.classes).for_each(|class| blend.bias[class] = own.bias[class]);
        blend.weights.resize(own.weights.len(), 0.0);
        let blend = blend.toward(&own, share);
        several.threshold += share * (threshold - several.threshold);
        task.training.several = Some(several);
        self.record(task, &held_out, &blend, several);

        let (svm, mut bias) = (svm.folded(), Vec::from_iter(blend.bias.iter().map(|&bias| bias as f32)));
        let weights = weighted_sum(&[&svm], &blend.weights[SLOPES[0]..], &mut bias, false).into();
        let (mut on_vectors, mut vectors) = (None, None);
        if let Some((placed, names)) = self.vectors {
            let svm = Svm::fit(pool, Inputs::Vector(placed), &usable, task.params.seed, task.job)?.folded();
            let weights = weighted_sum(&[&svm, &names.weights], &blend.weights[SLOPES[1]..], &mut bias, false);
            on_vectors = Some(OnVectors { mean: placed.mean.clone(), weights });
            vectors =
                Some(VectorMemory::of((pool, &Gate::of(pool, None)), placed, names.worth, self.sums(placed), svm));
        }
        bias.iter_mut().zip(&pool.taught).filter(|(_, taught)| !**taught).for_each(|(bias, _)| *bias = UNTAUGHT_BIAS);
        let share = |&size: &usize| (size as f64 / several.documents.max(1) as f64).clamp(NO_SHARE, 1.0 - NO_SHARE);
        let shares = task.training.class_sizes.iter().map(share).collect();

        let visible: Vec<usize> =
            usable.into_iter().filter(|&row| pool.examples.all[row].kind != Kind::Anchor).collect();
        let tuning = Tuning { blend, evidence: evidence + fresh, ..earlier.clone() };
        let mut memory =
            Memory { sizes: fixed_sizes(pool, &visible), svm: svm.into(), vectors, tuning, ..pool.memory.clone() };
        memory.add_counts(&pool.sums(&visible), 1.0);
        Ok((
            Linear { weighting: self.weighting.clone(), weights, bias, shares, owners: None, vectors: on_vectors },
            memory,
        ))
    }

    /// For each label, the sum of its documents' vectors.
    fn sums(&self, placed: &Placed) -> Table<f32> {
        let (examples, mut sums) = (self.pool.examples, Table::zeros(self.pool.classes, placed.dimensions()));
        self.pool.memory.vectors.as_ref().inspect(|earlier| add_scaled(sums.padded_mut(), earlier.sums.padded(), 1.0));
        for row in 0..examples.documents.len() {
            examples
                .classes_of(row)
                .iter()
                .for_each(|&class| add_scaled(sums.row_mut(class), placed.rows.row(row), 1.0));
        }
        sums
    }

    /// The SVM on all examples that count, their rows, and as many held-out scores as are needed.
    fn cross_fit(&self, task: &Task<'_>) -> Result<(Svm<'_>, Vec<usize>, Vec<HeldOut>)> {
        let (pool, seed) = (self.pool, task.params.seed);
        let fit = |visible: &[usize]| Svm::fit(pool, Inputs::Words(self.latent), visible, seed, task.job);
        let mut usable = pool.examples.rows_where(|kind| kind != Kind::Name);
        let mut svm = fit(&usable)?;
        let names = names::borne_out(pool, &svm);
        if !names.is_empty() {
            usable.extend(names);
            usable.sort_unstable();
            svm = fit(&usable)?;
        }
        let enough = KEPT_SCORES / pool.classes.max(FEWEST_SCORES) / 2;
        let (folds, mut held_out) = (
            folds::folds(
                (pool.examples, self.vectors.map(|vectors| vectors.0)),
                self.originals,
                pool.classes,
                enough,
                seed,
            ),
            Vec::new(),
        );
        let of_names = self.vectors.map(|(placed, names)| placed.scores(&names.weights));
        for folds in folds.chunks(self.at_once) {
            let score = |hidden: &Vec<usize>| {
                let visible = Vec::from_iter(usable.iter().copied().filter(|row| hidden.binary_search(row).is_err()));
                let of_vectors =
                    self.vectors.map(|(placed, _)| Svm::fit(pool, Inputs::Vector(placed), &visible, seed, task.job));
                let svms = [fit(&visible)].into_iter().chain(of_vectors).collect::<Result<Vec<_>>>()?;
                let scores = |row| {
                    let of_names = of_names.iter().map(|scores| scores.values(row).to_vec());
                    svms.iter().map(|svm| svm.margins(row)).chain(of_names).collect()
                };
                Ok(hidden.iter().map(|&row| (row, scores(row))).collect::<Vec<_>>())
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
        let (mut kept, mut effect) = (Vec::new(), Effect::default());
        let alone = (self.vectors.is_some() && task.training.updates == 0).then(|| {
            let blend = scaling::fit(held_out, examples, &task.training.class_sizes, false);
            (Several { threshold: scaling::threshold(held_out, examples, &blend, several), ..several }, blend)
        });
        let mut counts_alone = TagCounts::new(classes);
        for (row, margins) in held_out {
            if examples.all[*row].kind == (Kind::Label { random: examples.are_picks }) {
                let right = counts.add(examples.classes_of(*row), &chosen(&probabilities(margins, blend), several));
                exact.add(right);
                if let Some((several, blend)) = &alone {
                    let alone = chosen(&probabilities(margins, blend), *several);
                    effect.add(right, counts_alone.add(examples.classes_of(*row), &alone));
                }
                estimate.copies += usize::from(self.originals[*row] != *row);
            }
            let probabilities = probabilities(margins, blend);
            let least = LEAST_KEPT.min(probabilities.iter().copied().fold(0.0, f64::max));
            let likely =
                (0..).zip(probabilities).filter(|pair| pair.1 >= least).map(|(class, share)| (class, share as f32));
            kept.push((fingerprint(document(&examples.rows, *row)), likely.collect()));
        }
        estimate.vectors = alone.map(|_| effect);
        estimate.classes = counts.found();
        estimate.random = (examples.are_picks || estimate.random.is_some()).then_some(exact);
        estimate.tags = Some((counts, exact));
        task.seen.tags.record(kept);
        task.training.estimate = Some(estimate);
    }
}

fn probabilities(margins: &[Vec<f32>], blend: &Blend) -> Vec<f64> {
    let mut odds = blend.bias.clone();
    for (margins, slope) in margins.iter().zip(SLOPES.iter().filter_map(|&place| blend.weights.get(place))) {
        odds.iter_mut().zip(margins).for_each(|(odds, &margin)| *odds += slope * f64::from(margin));
    }
    odds.into_iter().map(logistic).collect()
}
