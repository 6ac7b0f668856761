//! Multinomial Naive Bayes, and its EM by Nigam, McCallum and Mitchell.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use textem_corpus::{Epoch, Row};
use textem_em::{self as em, Batch, Footprint, Shape, Statistics, Totals};
use textem_math::{Rows, Scales, Table, kernels, softmax};

use crate::training::{Past, Task, Voices};
use crate::{BayesParams, EmParams, Method, Result};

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

    fn add_word(&self, word: usize, row: &mut [f64]) {
        self.words.pairs(word).for_each(|(class, count)| row[class as usize] += count);
    }

    fn add_to(&self, table: &mut Table<f64>, classes: &mut [f64]) {
        table.par_rows_mut().take(self.words.len()).enumerate().for_each(|(word, row)| self.add_word(word, row));
        classes.iter_mut().zip(&self.classes).for_each(|(sum, count)| *sum += count);
    }

    /// One word's part of these counts' log likelihood and of the smoothing prior, s Σ ln P(w|c).
    fn log_posterior(&self, word: usize, logs: &[f64], smoothing: f64) -> f64 {
        let likelihood: f64 = self.words.pairs(word).map(|(class, count)| count * logs[class as usize]).sum();
        likelihood + smoothing * kernels::sum(logs)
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

    /// Turns counts, held in place of the logs, into those.
    fn normalize(&mut self, smoothing: f64) {
        let to_logs = smoothed_logs(&self.words.column_totals(), self.words.rows(), smoothing);
        self.words.par_rows_mut().for_each(&to_logs);
        self.normalize_prior(smoothing);
    }

    fn normalize_prior(&mut self, smoothing: f64) {
        let total: f64 = self.prior.iter().map(|count| count + smoothing).sum();
        self.prior.iter_mut().for_each(|count| *count = ((*count + smoothing) / total).ln());
    }
}

/// Turns a word's counts N_wc into ln((s + N_wc) / (sV + N_c)), for these `totals` N_c.
fn smoothed_logs(totals: &[f64], words: usize, smoothing: f64) -> impl Fn(&mut [f64]) + Sync + use<> {
    let totals: Vec<f64> = totals.iter().map(|total| (total + smoothing * words as f64).ln()).collect();
    let unseen = smoothing.ln();
    move |row| {
        for (cell, total) in row.iter_mut().zip(&totals) {
            *cell = if *cell > 0.0 { (*cell + smoothing).ln() } else { unseen } - total;
        }
    }
}

pub(crate) fn fit(task: &mut Task<'_>, earlier: Option<&Counts>) -> Result<(Logs, Counts, Vec<Epoch>)> {
    let (params, corpus, classes) = (task.params.method.options(), task.corpus, task.targets.classes.len());
    let words = corpus.vocabulary().len();
    let table_bytes = Table::<f64>::bytes_for(words, classes);
    let iterates = matches!(task.params.method, Method::Em(_)) && params.max_iterations > 0 && task.unlabeled > 0;
    // Sparse counts take at most one and a half tables. An earlier model stays in memory meanwhile.
    let entries = corpus.document_frequencies().iter().map(|&documents| classes.min(documents as usize)).sum::<usize>();
    let held = earlier.map_or(0, |counts| table_bytes + 2 * counts.words.bytes()) + 32 * task.targets.labels.len();
    let model = table_bytes + held + if iterates { 12 * words * classes } else { 12 * entries };
    let footprint = Footprint { model, statistics: if iterates { table_bytes } else { 0 } };
    corpus.make_room(footprint.model + footprint.statistics, task.job)?;

    let mut logs = Logs { words: Table::zeros(words, classes), prior: vec![0.0; classes] };
    earlier.inspect(|counts| counts.add_to(&mut logs.words, &mut logs.prior));
    let mut add = |row: Row<'_>, class: usize, weight: f64| {
        let add = |sum: &mut f64, count: f32| *sum = (*sum + weight * f64::from(count)).max(0.0);
        add(&mut logs.prior[class], 1.0);
        row.iter().for_each(|(word, count)| add(&mut logs.words.row_mut(word as usize)[class], count));
    };
    task.for_each_labeled(|row, labels, past| {
        if let Past::Label(old) = past {
            add(row, old, -1.0);
        }
        labels.iter().for_each(|label| add(row, label.class, label.weight));
    })?;
    task.seeds.iter().for_each(|(class, document)| add(document.row(), *class, 1.0));
    let (fixed, fixed_tokens) = (Counts::of(&logs.words, logs.prior.clone()), logs.words.column_totals());
    logs.normalize(params.bayes.smoothing);
    if !iterates {
        return Ok((logs, fixed, Vec::new()));
    }

    let voices = task.targets.voices();
    let most = params.unlabeled_weight * voices.loudest();
    let fitted = em::fit::<_, crate::Error>(corpus, task.job, footprint, || {
        Ok(Em {
            params,
            scales: Scales::for_bounds(corpus.word_totals().iter().map(|total| total * most)),
            voices,
            tokens: corpus.summary().tokens,
            fixed_objective: (0..words)
                .map(|word| fixed.log_posterior(word, logs.words.row(word), params.bayes.smoothing))
                .sum(),
            logs,
            fixed,
            fixed_tokens,
            iterations: 0,
            objective: None,
            last_counts: None,
        })
    })?;
    Ok((fitted.method.logs, fitted.method.last_counts.expect("the last epoch keeps them"), fitted.history))
}

/// The sums of a pass are each class's documents, each class's tokens, and the unlabeled documents' log likelihood.
#[derive(Serialize, Deserialize)]
pub(crate) struct Em {
    params: EmParams,
    logs: Logs,
    /// The counts of labeled documents, and of earlier fits.
    fixed: Counts,
    fixed_tokens: Vec<f64>,
    /// The sum of their [`Counts::log_posterior`] under the current logs.
    fixed_objective: f64,
    voices: Voices,
    scales: Scales<f64>,
    tokens: f64,
    iterations: usize,
    objective: Option<f64>,
    last_counts: Option<Counts>,
}

impl em::Method for Em {
    const NAME: &'static str = "nb-em";
    type Real = f64;

    fn shape(&self) -> Shape {
        Shape { words: self.logs.words.rows(), columns: self.logs.prior.len(), sums: 2 * self.logs.prior.len() + 1 }
    }

    fn expect(&self, batch: Batch<'_>, _: &mut [f64], statistics: &mut Statistics<f64>) {
        let (classes, mut shares) = (self.logs.prior.len(), self.logs.words.blank_row());
        let voiced = batch.numbered().map(|(number, row)| (f64::from(self.voices.of(number)), row));
        for (voice, row) in voiced.filter(|&(voice, _)| voice > 0.0) {
            self.logs.joints(row, &mut shares);
            statistics.sums[2 * classes].add(voice * softmax(&mut shares[..classes], self.params.bayes.cutoff));
            // The cutoff leaves most documents in one class or a few, and those are quicker to add one by one.
            let few = shares.iter().filter(|&&share| share > 0.0).count() <= classes.div_ceil(8);
            let length = row.length();
            for (class, share) in shares.iter_mut().enumerate().filter(|(_, share)| **share > 0.0) {
                *share *= voice;
                statistics.sums[class].add(*share);
                statistics.sums[classes + class].add(*share * length);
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

    fn maximize(&mut self, Totals { words, mut sums }: Totals<'_, f64>) -> Epoch {
        let EmParams { bayes: BayesParams { smoothing, .. }, tolerance, max_iterations, unlabeled_weight, .. } =
            self.params;
        let Self { logs, fixed, .. } = self;
        sums.iter_mut().for_each(|sum| *sum *= unlabeled_weight);
        let of_prior = logs.prior.iter().zip(&fixed.classes).map(|(log, count)| (count + smoothing) * log);
        let objective = sums.pop().unwrap_or_default() + self.fixed_objective + of_prior.sum::<f64>();
        let gain = self.objective.replace(objective).map(|before| objective - before);
        self.iterations += 1;
        let last = self.iterations >= max_iterations || tolerance > 0.0 && gain.is_some_and(|gain| gain < tolerance);

        let (documents, tokens) = sums.split_at(logs.prior.len());
        let with =
            |sums: &[f64], fixed: &[f64]| sums.iter().zip(fixed).map(|(sum, fixed)| sum + fixed).collect::<Vec<_>>();
        logs.prior = with(documents, &fixed.classes);
        if last {
            words.drain_into(&self.scales, &mut logs.words, |word, row| fixed.add_word(word, row));
            self.last_counts = Some(Counts::of(&logs.words, logs.prior.clone()));
            logs.normalize(smoothing);
        } else {
            let to_logs = smoothed_logs(&with(tokens, &self.fixed_tokens), logs.words.rows(), smoothing);
            let terms = words.drain_into(&self.scales, &mut logs.words, |word, row| {
                fixed.add_word(word, row);
                to_logs(row);
                fixed.log_posterior(word, row, smoothing)
            });
            self.fixed_objective = terms.iter().sum();
            logs.normalize_prior(smoothing);
        }
        let (per_token, change) = (objective / self.tokens.max(1.0), gain.unwrap_or(0.0) / objective.abs().max(1.0));
        Epoch { objective, per_token, change, last, ..Epoch::default() }
    }
}
