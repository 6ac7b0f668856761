//! The soft EM's last passes, over the whole corpus. They take in the documents that are not in the sample, and leave
//! the expected counts that an update starts from.

use serde::{Deserialize, Serialize};
use textem_corpus::Epoch;
use textem_em::{self as em, Batch, Footprint, Shape, Statistics, Totals};
use textem_math::{Rows, Scales, add_scaled, kernels};

use super::{SoftModel, boost, fixed_sizes, scale_by_squares};
use crate::auto::components::Mixture;
use crate::auto::features::Weighting;
use crate::auto::pool::Pool;
use crate::auto::tuning::{LAST_SPREAD, NEGLIGIBLE, PASSES};
use crate::training::{KnownShares, Task, Voices};
use crate::{Error, Result};

/// The sums of a pass are each class's weight, and then those of [`Sum`].
#[derive(Serialize, Deserialize)]
pub(crate) struct Refinement {
    pub model: SoftModel,
    weighting: Weighting,
    scales: Scales<f32>,
    voices: Voices,
    mixture: Option<Mixture>,
    known_shares: KnownShares,
    taught: Vec<bool>,
    /// For each word, its weight in each class's labeled documents, before the boost.
    examples: Rows,
    boost: f32,
    fixed_sizes: Vec<f64>,
    earlier: Rows,
    tokens: f64,
    passes_left: usize,
    objective: Option<f64>,
    /// After the last pass, the expected counts of all but the new examples, and the new ones' class sizes.
    pub unlabeled: (Rows, Vec<f64>),
}

enum Sum {
    Documents,
    Squares,
    Objective,
}

pub(crate) fn fit_corpus(
    task: &Task<'_>,
    (pool, visible): (&Pool<'_>, &[usize]),
    (model, mixture): (SoftModel, Option<&Mixture>),
    weighting: &Weighting,
    is_sample: bool,
    footprint: Footprint,
) -> Result<em::Fitted<Refinement>> {
    let voices = task.targets.voices();
    let loudest = voices.loudest();
    em::fit::<_, Error>(task.corpus, task.job, footprint, || {
        Ok(Refinement {
            model,
            weighting: weighting.clone(),
            scales: Scales::for_bounds(
                task.corpus.document_frequencies().iter().map(|&documents| loudest * f64::from(documents)),
            ),
            voices,
            mixture: mixture.cloned(),
            known_shares: pool.known_shares.clone(),
            taught: pool.taught.clone(),
            examples: pool.sums(visible),
            boost: boost(pool, visible, task.unlabeled as f64),
            fixed_sizes: fixed_sizes(pool, visible),
            earlier: pool.memory.counts.clone(),
            tokens: task.corpus.summary().tokens,
            passes_left: if is_sample { PASSES } else { 1 },
            objective: None,
            unlabeled: Default::default(),
        })
    })
}

impl em::Method for Refinement {
    const NAME: &'static str = "nb-auto";
    type Real = f32;

    fn shape(&self) -> Shape {
        Shape { words: self.model.ratios.rows(), columns: self.taught.len(), sums: self.taught.len() + 3 }
    }

    fn expect(&self, batch: Batch<'_>, _: &mut [f32], statistics: &mut Statistics<f32>) {
        let (classes, to_weights) =
            (self.taught.len(), self.model.e_step(self.mixture.as_ref().and_then(|mixture| mixture.catch_all)));
        let mut split = self.mixture.as_ref().map(Mixture::splitter);
        let (mut weights, mut values) = (self.model.ratios.blank_row(), Vec::new());
        let (sizes, sums) = statistics.sums.split_at_mut(classes);
        for (number, row) in batch.numbered() {
            let voice = self.voices.of(number);
            if voice == 0.0 || row.is_empty() {
                continue;
            }
            self.weighting.weigh(row, &mut values);
            self.model.raw_scores(row.ids, &values, &mut weights);
            let (voice, rest) = split.as_mut().map_or((voice, 0.0), |split| split(row.ids, &values, voice));
            sums[Sum::Documents as usize].add(voice.into());
            sums[Sum::Squares as usize].add((voice * kernels::dot(&weights, &weights)).into());
            sums[Sum::Objective as usize].add((voice * to_weights(&mut weights, voice, rest)).into());
            sizes.iter_mut().zip(&weights).for_each(|(size, &weight)| size.add(weight.into()));
            statistics.words.start_document(number);
            kernels::tally_rows(&mut statistics.words, &self.scales, row.ids, &values, &weights);
        }
    }

    fn maximize(&mut self, Totals { words, sums }: Totals<'_, f32>) -> Epoch {
        let (sizes, sums) = sums.split_at(self.taught.len());
        self.passes_left -= 1;
        let (table, last) = (&mut self.model.ratios, self.passes_left == 0);
        words.drain_into(&self.scales, table, |word, row| {
            self.earlier.pairs(word).for_each(|(class, weight)| row[class as usize] += weight);
        });
        let (mut masses, mut totals, mut kept) = (table.blank_row(), Vec::new(), Rows::default());
        for word in 0..table.rows() {
            let row = table.row_mut(word);
            let mut total = kernels::sum(row);
            if last {
                let least = total * NEGLIGIBLE;
                kept.push((0..).zip(row.iter().copied()).filter(|&(_, weight)| weight > least));
            }
            for (class, weight) in self.examples.pairs(word) {
                row[class as usize] += self.boost * weight;
                total += weight;
            }
            add_scaled(&mut masses, row, 1.0);
            totals.push(total);
        }
        self.model.m_step(&masses, &totals, |_, _| ());
        self.unlabeled = (kept, sizes.to_vec());

        // The spread is that of the scores before this update, so it lags one pass.
        let scores = sums[Sum::Documents as usize] * sizes.len() as f64;
        self.model.scale = scale_by_squares(LAST_SPREAD, sums[Sum::Squares as usize], scores);
        self.model.set_shares(
            sizes.iter().zip(&self.fixed_sizes).map(|(size, fixed)| size + fixed),
            &self.taught,
            &self.known_shares,
        );
        let objective = sums[Sum::Objective as usize];
        let change =
            self.objective.replace(objective).map_or(0.0, |before| (objective - before) / objective.abs().max(1.0));
        Epoch { objective, per_token: objective / self.tokens.max(1.0), change, last, ..Epoch::default() }
    }
}
