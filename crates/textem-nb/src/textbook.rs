//! Multinomial Naive Bayes, and its EM by Nigam, McCallum and Mitchell.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use textem_corpus::em::{self, Footprint, Shape, Statistics};
use textem_corpus::{Batch, Epoch, Row};
use textem_math::{Scales, Table, kernels, softmax};

use crate::fit::Task;
use crate::model::Parameters;
use crate::rows::{Rows, fingerprint};
use crate::targets::DocumentSet;
use crate::{Method, NbParams, Result};

/// Weighted counts, before smoothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Counts {
    /// For each word, its count in each class that has it.
    pub words: Rows<f64>,
    pub classes: Vec<f64>,
}

impl Counts {
    fn of(table: &Table<f64>, classes: Vec<f64>) -> Self {
        let mut words = Rows::default();
        table.iter().for_each(|row| words.push((0..).zip(row.iter().copied()).filter(|&(_, count)| count > 0.0)));
        Self { words, classes }
    }

    fn add_to(&self, table: &mut Table<f64>, classes: &mut [f64]) {
        table.par_rows_mut().take(self.words.len()).enumerate().for_each(|(word, row)| {
            self.words.pairs(word).for_each(|(class, count)| row[class as usize] += count);
        });
        classes.iter_mut().zip(&self.classes).for_each(|(sum, count)| *sum += count);
    }

    pub fn to_logs(&self, smoothing: f64) -> Logs {
        let classes = self.classes.len();
        let mut logs = Logs { words: Table::zeros(self.words.len(), classes), prior: vec![0.0; classes] };
        self.add_to(&mut logs.words, &mut logs.prior);
        logs.normalize(smoothing);
        logs
    }
}

/// ln P(w|c), one row a word, and ln P(c).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Logs {
    pub words: Table<f64>,
    pub prior: Vec<f64>,
}

impl Logs {
    /// Writes ln P(c) + Σ_w x_w ln P(w|c) to a padded row.
    pub fn joints(&self, row: Row<'_>, joints: &mut [f64]) {
        joints[..self.prior.len()].copy_from_slice(&self.prior);
        kernels::add_rows(&self.words, row.ids, row.counts, joints);
    }

    /// Turns counts, held in place of the logs, into ln((s + N_wc) / (sV + N_c)) and likewise for the prior.
    fn normalize(&mut self, smoothing: f64) {
        let mut totals = self.words.column_totals();
        totals.iter_mut().for_each(|total| *total = (*total + smoothing * self.words.rows() as f64).ln());
        let unseen = smoothing.ln();
        self.words.par_rows_mut().for_each(|row| {
            for (cell, total) in row.iter_mut().zip(&totals) {
                *cell = if *cell > 0.0 { (*cell + smoothing).ln() } else { unseen } - total;
            }
        });
        let total: f64 = self.prior.iter().map(|count| count + smoothing).sum();
        self.prior.iter_mut().for_each(|count| *count = ((*count + smoothing) / total).ln());
    }
}

pub(crate) fn fit(task: &mut Task<'_>, earlier: Option<&Counts>) -> Result<(Parameters, Vec<Epoch>)> {
    let (params, corpus, classes) = (task.params, task.corpus, task.targets.classes.len());
    let words = corpus.vocabulary().len();
    let table_bytes = Table::<f64>::bytes_for(words, classes);
    let iterates = params.method == Method::Em && params.max_iterations > 0 && task.unlabeled > 0;
    // Sparse counts take at most one and a half tables. An earlier model stays in memory meanwhile.
    let entries = corpus.document_frequencies().iter().map(|&documents| classes.min(documents as usize)).sum::<usize>();
    let held = earlier.map_or(0, |counts| table_bytes + 2 * counts.words.bytes()) + 32 * task.targets.labels.len();
    let model = table_bytes + held + if iterates { 12 * words * classes } else { 12 * entries };
    let footprint = Footprint { model, statistics: if iterates { table_bytes } else { 0 } };
    corpus.make_room(footprint.model + footprint.statistics, task.job)?;

    let mut logs = Logs { words: Table::zeros(words, classes), prior: vec![0.0; classes] };
    earlier.inspect(|counts| counts.add_to(&mut logs.words, &mut logs.prior));
    let mut add = |row: Row<'_>, class: usize, weight: f64| {
        logs.prior[class] += weight;
        row.iter().for_each(|(word, count)| logs.words.row_mut(word as usize)[class] += weight * f64::from(count));
    };
    let mut seen = Vec::new();
    task.targets.for_each_labeled(corpus, |row, labels| {
        labels.iter().for_each(|label| add(row, label.class, label.weight));
        seen.push((fingerprint(row), None));
    })?;
    task.seeds.iter().for_each(|(class, document)| add(document.row(), *class, 1.0));
    task.seen.add(words, seen);
    let fixed = Counts::of(&logs.words, logs.prior.clone());
    logs.normalize(params.smoothing);
    if !iterates {
        return Ok((Parameters::Textbook(logs, Some(fixed)), Vec::new()));
    }

    let fitted = em::fit::<_, crate::Error>(corpus, task.job, footprint, || {
        Ok(Em {
            params,
            scales: Scales::for_bounds(corpus.word_totals().iter().map(|total| total * params.unlabeled_weight)),
            labeled: task.targets.labeled_set(),
            tokens: corpus.summary().tokens,
            logs,
            fixed,
            iterations: 0,
            objective: None,
            last_counts: None,
        })
    })?;
    Ok((Parameters::Textbook(fitted.method.logs, fitted.method.last_counts), fitted.history))
}

/// The sums of a pass are each class's weight, and then the unlabeled documents' log likelihood.
#[derive(Serialize, Deserialize)]
pub(crate) struct Em {
    params: NbParams,
    logs: Logs,
    /// The counts of labeled documents, and of earlier fits.
    fixed: Counts,
    labeled: DocumentSet,
    scales: Scales<f64>,
    tokens: f64,
    iterations: usize,
    objective: Option<f64>,
    last_counts: Option<Counts>,
}

impl Em {
    /// The labeled documents' log likelihood, plus the smoothing prior's s(Σ ln P(c) + Σ ln P(w|c)).
    fn fixed_objective(&self) -> f64 {
        let (Logs { words, prior }, smoothing) = (&self.logs, self.params.smoothing);
        let of_word =
            |word| self.fixed.words.pairs(word).map(move |(class, count)| count * words.row(word)[class as usize]);
        (0..words.rows()).flat_map(of_word).sum::<f64>()
            + smoothing * words.column_totals().iter().sum::<f64>()
            + prior.iter().zip(&self.fixed.classes).map(|(log, count)| (count + smoothing) * log).sum::<f64>()
    }
}

impl em::Method for Em {
    const NAME: &'static str = "nb-em";
    type Real = f64;

    fn shape(&self) -> Shape {
        Shape { words: self.logs.words.rows(), columns: self.logs.prior.len(), sums: self.logs.prior.len() + 1 }
    }

    fn expect(&self, batch: Batch<'_>, _: &mut [f64], statistics: &mut Statistics<f64>) {
        let (classes, mut shares) = (self.logs.prior.len(), self.logs.words.blank_row());
        for (_, row) in (batch.first()..).zip(batch.rows()).filter(|&(number, _)| !self.labeled.contains(number)) {
            self.logs.joints(row, &mut shares);
            statistics.sums[classes].add(softmax(&mut shares[..classes], self.params.cutoff));
            // The cutoff leaves most documents in one class or a few, and those are quicker to add one by one.
            let few = shares.iter().filter(|&&share| share > 0.0).count() <= classes.div_ceil(8);
            for (class, share) in shares.iter_mut().enumerate().filter(|(_, share)| **share > 0.0) {
                statistics.sums[class].add(*share);
                *share *= self.params.unlabeled_weight;
                if few {
                    statistics.words.add_to_column(&self.scales, row.ids, row.counts, class, *share);
                }
            }
            if !few {
                kernels::tally_rows(&mut statistics.words, &self.scales, row.ids, row.counts, &shares);
            }
        }
    }

    fn maximize(&mut self, statistics: &mut Statistics<f64>) -> Epoch {
        let NbParams { smoothing, tolerance, max_iterations, unlabeled_weight, .. } = self.params;
        let mut sums = statistics.sums.iter().map(|sum| unlabeled_weight * sum.value()).collect::<Vec<_>>();
        let objective = sums.pop().unwrap_or_default() + self.fixed_objective();
        let gain = self.objective.replace(objective).map(|before| objective - before);
        self.iterations += 1;
        let last = self.iterations >= max_iterations || tolerance > 0.0 && gain.is_some_and(|gain| gain < tolerance);

        self.logs.prior = sums;
        statistics.words.drain_into(&self.scales, &mut self.logs.words);
        self.fixed.add_to(&mut self.logs.words, &mut self.logs.prior);
        self.last_counts = last.then(|| Counts::of(&self.logs.words, self.logs.prior.clone()));
        self.logs.normalize(smoothing);
        let (per_token, change) = (objective / self.tokens.max(1.0), gain.unwrap_or(0.0) / objective.abs().max(1.0));
        Epoch { objective, per_token, change, last, ..Epoch::default() }
    }
}
