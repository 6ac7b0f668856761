//! Variational EM, after Blei, Ng and Jordan (2003), section 5, and lda-c.

mod alpha;
mod document;

use rand::SeedableRng;
use rand_pcg::Pcg64;
use serde::{Deserialize, Serialize};
use textem_corpus::{Corpus, Epoch, Job, SettingError};
use textem_em::{self as em, Batch, Footprint, Shape, Statistics, Totals};
use textem_math::{Real, Scales, Table, ln_gamma, padded};

pub(crate) use document::{DocumentStep, WordWeights};

use crate::outcome::{Outcome, for_each_gamma};
use crate::ranking::likeliest;
use crate::{DataError, Error, LdaParams, Result, VemParams};

/// ln P(w|k) of a word with no count, and the first α, both as in lda-c.
pub(crate) const LOG_OF_ZERO: f64 = -100.0;
const FIRST_ALPHA: f64 = 0.1;
/// The sums of a pass: the documents' bounds, and Σ_dk E[ln θ_dk].
const BOUND: usize = 0;
const EXPECTED_LOGS: usize = 1;

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Vem<T: Real> {
    settings: VemParams,
    learn_alpha: bool,
    trace_words: usize,
    documents: usize,
    word_totals: Vec<f64>,
    scales: Scales<T>,
    weights: WordWeights<T>,
    alpha: f64,
    epochs: usize,
    last_bound: f64,
    /// The expected counts of the last pass. The E-step does not read them.
    #[serde(skip)]
    counts: Option<Table<T>>,
}

pub(crate) fn fit<T: Real>(params: &LdaParams, settings: &VemParams, corpus: &Corpus, job: &Job) -> Result<Outcome> {
    let (words, topics) = (corpus.vocabulary().len(), params.topics);
    let table = Table::<T>::bytes_for(words, topics);
    let fitted = em::fit(corpus, job, Footprint { model: table.saturating_mul(2), statistics: table }, || {
        let counts = start(params, settings, corpus)?;
        Ok::<_, Error>(Vem::<T> {
            weights: WordWeights::of(&counts, &counts.column_totals()),
            settings: settings.clone(),
            learn_alpha: params.learn_alpha,
            trace_words: params.trace_words,
            documents: corpus.len(),
            word_totals: corpus.word_totals().to_vec(),
            scales: Scales::for_bounds(corpus.word_totals().iter().copied()),
            alpha: params.alpha.unwrap_or(FIRST_ALPHA),
            epochs: 0,
            last_bound: 0.0,
            counts: None,
        })
    })?;
    let Vem { counts, alpha, weights, .. } = fitted.method;
    drop(weights);
    let counts = counts.expect("a fit ends with an M-step");
    let counts = Table::from_fn(words, topics, |word, row: &mut [f32]| {
        row.iter_mut().zip(counts.values(word)).for_each(|(single, &count)| *single = count.into() as f32);
    });
    let gamma = move |gamma: &[T]| gamma[..topics].iter().map(|&weight| weight.into()).collect();
    let (for_each_gamma, history) = (for_each_gamma(fitted.states, gamma), fitted.history);
    Ok(Outcome {
        counts,
        alpha: vec![alpha; topics],
        eta: 0.0,
        seeds: Vec::new(),
        history,
        for_each_gamma,
        warnings: Vec::new(),
    })
}

/// Each topic starts from the counts of a few documents, plus some on every word.
fn start<T: Real>(params: &LdaParams, settings: &VemParams, corpus: &Corpus) -> Result<Table<T>> {
    let (needed, documents) = (params.topics * settings.start_documents, corpus.len());
    let chosen = match &settings.start_from {
        Some(given) if given.len() == needed && given.iter().all(|&document| document < documents) => given.clone(),
        Some(given) => {
            let range = format!("a list of {needed} documents, each under {documents}");
            return Err(SettingError::OutOfRange { setting: "start_from", range, given: format!("{given:?}") }.into());
        }
        None if needed > documents => return Err(DataError::TooFewDocuments { needed, documents }.into()),
        None => rand::seq::index::sample(&mut Pcg64::seed_from_u64(params.seed), documents, needed).into_vec(),
    };
    let mut counts =
        Table::from_fn(corpus.vocabulary().len(), params.topics, |_, row| row.fill(T::of(settings.start_smoothing)));
    for (place, document) in corpus.select(&chosen)?.iter().enumerate() {
        for (word, count) in document.row().iter() {
            counts.row_mut(word as usize)[place / settings.start_documents] += T::of(count.into());
        }
    }
    Ok(counts)
}

impl<T: Real> em::Method for Vem<T> {
    const NAME: &'static str = if size_of::<T>() == 4 { "lda-vem-f32" } else { "lda-vem-f64" };
    type Real = T;

    fn shape(&self) -> Shape {
        Shape { words: self.word_totals.len(), columns: self.weights.topics(), sums: 2 }
    }

    fn state_width(&self) -> usize {
        Table::<T>::stride_for(self.weights.topics())
    }

    fn expect(&self, batch: Batch<'_>, gammas: &mut [T], statistics: &mut Statistics<T>) {
        let (mut step, alpha) =
            (DocumentStep::new(self.weights.topics()), padded(&vec![self.alpha; self.weights.topics()]));
        let carried = self.settings.carry_gamma && self.epochs > 0;
        for ((number, document), gamma) in batch.numbered().zip(gammas.chunks_exact_mut(self.state_width())) {
            step.update_gamma(&self.weights, &alpha, document, gamma, carried, &self.settings);
            statistics.words.start_document(number);
            let (bound, expected_logs) =
                step.finish(&self.weights, self.alpha, document, gamma, (&mut statistics.words, &self.scales));
            statistics.sums[BOUND].add(bound);
            statistics.sums[EXPECTED_LOGS].add(expected_logs);
        }
    }

    fn maximize(&mut self, Totals { words, sums }: Totals<'_, T>) -> Epoch {
        let (documents, topics) = (self.documents as f64, self.weights.topics() as f64);
        let normalizer = ln_gamma(topics * self.alpha) - topics * ln_gamma(self.alpha);
        let bound = sums[BOUND] + documents * normalizer + self.weights.log_scale(&self.word_totals);

        let counts = self.counts.get_or_insert_with(|| Table::zeros(self.word_totals.len(), self.weights.topics()));
        words.drain_into(&self.scales, counts, |_, _| ());
        self.weights.set(counts);
        if self.learn_alpha {
            self.alpha = alpha::maximize(self.alpha, sums[EXPECTED_LOGS], documents, topics, &self.settings);
        }

        self.epochs += 1;
        let change = if self.epochs == 1 {
            0.0
        } else {
            (bound - self.last_bound) / self.last_bound.abs().max(f64::MIN_POSITIVE)
        };
        self.last_bound = bound;
        // γ starts afresh in each epoch, so the bound can fall a little. A fall is not convergence.
        let converged = self.epochs > 1 && (0.0..self.settings.tolerance).contains(&change);
        Epoch {
            objective: bound,
            per_token: bound / self.word_totals.iter().sum::<f64>(),
            change,
            top_words: likeliest(counts, self.trace_words),
            last: converged || self.epochs >= self.settings.epochs,
            ..Epoch::default()
        }
    }
}
