//! Collapsed variational EM on expected counts alone: N_wk in the model, and N_dk as each document's state.
//! The visit to a document is [`textem_math::kernels::Topics::train`]; `docs/methods-lda.md` has the reasons.

mod blend;
mod document;
mod influence;
mod lines;
mod priors;
mod schedule;
mod seeds;
mod start;
mod surplus;
mod tuning;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use textem_corpus::{Corpus, Epoch, Job};
use textem_em::{self as em, Batch, Fitted, Footprint, Shape, Statistics, Totals};
use textem_math::kernels::{self, Scratch, Topics};
use textem_math::{Real, Sample, Scales, Table, padded};

use document::settle;
pub(crate) use document::settle_new;

use crate::outcome::{Outcome, for_each_gamma};
use crate::ranking::likeliest;
use crate::{CollapsedParams, Error, LdaParams, Result};
use influence::Influence;
use priors::{Priors, TableCounter};
use schedule::Schedule;
pub(crate) use schedule::first_sample;
use seeds::Seeds;

/// The sums of a pass. Those of [`Priors`] follow them.
const LOG_LIKELIHOOD: usize = 0;
const TOKENS: usize = 1;
const PRIOR_SUMS: usize = 2;

#[derive(Serialize, Deserialize)]
pub(crate) struct Collapsed {
    /// The topics asked for. Until the surplus is dropped, `counts` has more.
    topics: usize,
    state_width: usize,
    trace_words: usize,
    schedule: Schedule,
    priors: Priors,
    seeds: Seeds,
    influence: Influence,
    /// N_wk, that of the epoch before, and N_k.
    counts: Table<f32>,
    previous: Table<f32>,
    totals: Vec<f64>,
    /// In an update, the counts of the earlier documents.
    earlier: Option<Table<f32>>,
    scales: Scales<f32>,
    /// The topics that were kept, if some were dropped after the last pass.
    survivors: Option<Vec<usize>>,
}

pub(crate) fn fit(params: &LdaParams, options: &CollapsedParams, corpus: &Corpus, job: &Job) -> Result<Outcome> {
    let (seeds, warnings) = Seeds::find(&options.seeds, corpus.lexicon());
    let wide = surplus::starting_topics(params.topics, corpus.len());
    let table = Table::<f32>::bytes_for(corpus.vocabulary().len(), wide);
    let footprint =
        Footprint { model: table.saturating_mul(2).saturating_add(surplus::bytes(wide)), statistics: table };
    let fitted = em::fit(corpus, job, footprint, || {
        let influence = Influence::of(corpus, params.topics, 0.0)?;
        let schedule = Schedule::for_fit(params, options.effort, corpus.len(), &influence);
        let counts = start::counts(corpus, wide, (&seeds, &influence), schedule.sample().share, params.seed)?;
        let mean_count = schedule.sample().share * influence.tokens / (counts.rows() * wide) as f64;
        let priors = Priors::for_fit(params, options.eta, influence.mean_length, mean_count, wide);
        let method = Collapsed::new(corpus, counts, schedule, priors, seeds, influence);
        Ok::<_, Error>(Collapsed { topics: params.topics, trace_words: params.trace_words, ..method })
    })?;

    // Seeded topics keep their places, and the others follow by size.
    let mut order: Vec<usize> = (0..params.topics).collect();
    order[options.seeds.len()..].sort_by(|&a, &b| fitted.method.totals[b].total_cmp(&fitted.method.totals[a]));
    Ok(Outcome { warnings, ..finish(fitted, order) })
}

/// The topics that an update starts from.
pub(crate) struct Earlier<'a> {
    pub counts: &'a Table<f32>,
    pub alpha: &'a [f64],
    pub eta: f64,
    pub seeds: &'a [Vec<u32>],
}

/// Fits `corpus`, whose vocabulary extends the model's, on top of the model's counts.
pub(crate) fn update(model: &Earlier<'_>, corpus: &Corpus, job: &Job) -> Result<Outcome> {
    let (words, topics) = (corpus.vocabulary().len(), model.alpha.len());
    let table = Table::<f32>::bytes_for(words, topics);
    let fitted = em::fit(corpus, job, Footprint { model: table.saturating_mul(4), statistics: table }, || {
        let earlier = Table::from_fn(words, topics, |word, row| {
            if word < model.counts.rows() {
                row.copy_from_slice(model.counts.values(word));
            }
        });
        let seeds = Seeds::new(model.seeds.to_vec());
        let influence = Influence::of(corpus, topics, model.counts.column_totals().iter().sum())?;
        let method = Collapsed::new(
            corpus,
            earlier.clone(),
            Schedule::for_update(corpus.len(), &influence),
            Priors::for_update(model.alpha, model.eta),
            seeds,
            influence,
        );
        Ok::<_, Error>(Collapsed { earlier: Some(earlier), ..method })
    })?;
    Ok(finish(fitted, (0..topics).collect()))
}

/// The fit, with its topics in `order`.
fn finish(fitted: Fitted<Collapsed>, order: Vec<usize>) -> Outcome {
    let Collapsed { mut counts, priors, seeds, .. } = { fitted.method };
    counts.par_rows_mut().for_each_init(Vec::new, |old, row| {
        row.clone_into(old);
        row.iter_mut().zip(&order).for_each(|(count, &topic)| *count = old[topic]);
    });
    let alpha: Vec<f64> = order.iter().map(|&topic| priors.alpha[topic]).collect();
    let offsets = alpha.clone();
    let gamma = move |counts: &[f32]| {
        order.iter().zip(&offsets).map(|(&topic, alpha)| alpha + f64::from(counts[topic])).collect()
    };
    let (for_each_gamma, history) = (for_each_gamma(fitted.states, gamma), fitted.history);
    Outcome { counts, alpha, eta: priors.eta, seeds: seeds.into_words(), history, for_each_gamma, warnings: Vec::new() }
}

impl Collapsed {
    fn new(
        corpus: &Corpus,
        counts: Table<f32>,
        schedule: Schedule,
        priors: Priors,
        seeds: Seeds,
        influence: Influence,
    ) -> Self {
        Self {
            topics: counts.columns(),
            state_width: counts.columns(),
            trace_words: 0,
            schedule,
            priors,
            seeds,
            influence,
            previous: Table::zeros(counts.rows(), counts.columns()),
            totals: counts.column_totals(),
            counts,
            earlier: None,
            scales: Scales::for_bounds(corpus.word_totals().iter().copied()),
            survivors: None,
        }
    }

    /// Drops so many topics. The next pass hands their tokens to the others.
    fn drop_topics(&mut self, count: usize) {
        let survivors = surplus::survivors(&self.counts, &self.totals, count, self.seeds.topics());
        self.counts.keep_columns(&survivors);
        self.previous.reset_columns(survivors.len());
        self.totals = survivors.iter().map(|&topic| self.totals[topic]).collect();
        self.priors.alpha = survivors.iter().map(|&topic| self.priors.alpha[topic]).collect();
        self.survivors = Some(survivors);
    }
}

impl em::Method for Collapsed {
    const NAME: &'static str = "lda-collapsed";
    type Real = f32;

    fn shape(&self) -> Shape {
        Shape { words: self.counts.rows(), columns: self.counts.columns(), sums: PRIOR_SUMS + self.priors.sums() }
    }

    fn state_width(&self) -> usize {
        self.state_width
    }

    fn sample(&self) -> Sample {
        self.schedule.sample()
    }

    fn for_workers<T>(&mut self, send: impl FnOnce(&Self) -> T) -> T {
        let previous = std::mem::replace(&mut self.previous, Table::zeros(0, 1));
        let sent = send(self);
        self.previous = previous;
        sent
    }

    fn expect(&self, batch: Batch<'_>, states: &mut [f32], statistics: &mut Statistics<f32>) {
        let Self { counts: table, priors, schedule, .. } = self;
        let (alpha, inverse_totals) = (padded(&priors.alpha), inverse_totals(&self.totals, table.rows(), priors.eta));
        let (eta, left_out) = (priors.eta as f32, schedule.left_out());
        let topics = Topics { counts: table, inverse_totals: &inverse_totals, alpha: &alpha, eta, left_out };
        let (opening, live_tokens) = (Topics { left_out: 0.0, ..topics }, schedule.live_tokens());
        let (width, alpha_sum, momentum) =
            (table.columns(), priors.alpha.iter().sum::<f64>(), schedule.document_momentum());
        let (mut scratch, mut counter) = (Scratch::new(width), TableCounter::new(&alpha));
        let (mut counts, mut spare, mut limited) = (table.blank_row(), table.blank_row(), Vec::new());

        for ((number, document), state) in batch.numbered().zip(states.chunks_exact_mut(self.state_width)) {
            if document.is_empty() {
                continue;
            }
            kernels::prefetch_range(state, state.len(), state.len());
            let document = self.influence.limit(document, &mut limited);
            match &self.survivors {
                Some(survivors) => counts.iter_mut().zip(survivors).for_each(|(count, &topic)| *count = state[topic]),
                None => counts[..width].copy_from_slice(&state[..width]),
            }
            if counts.iter().all(|&count| count == 0.0) {
                scratch.focus(&counts, 0.0);
                settle(
                    [&opening, &topics],
                    document,
                    (&mut counts, &mut spare),
                    schedule.joining_rounds(),
                    &mut scratch,
                );
                if schedule.is_first() && self.earlier.is_none() {
                    self.seeds.pull(document, &mut counts);
                }
            }
            let entries = (document.ids, document.counts);
            statistics.words.start_document(number);
            lines::focus(&mut scratch, &counts, live_tokens);
            let visit = topics.train(entries, &counts, (&mut statistics.words, &self.scales), &mut scratch);
            if schedule.probes(number, table.stride() / f32::LANES) {
                topics.probe(&mut scratch);
            }
            let (length, sums) = (f64::from(visit.length), &mut statistics.sums);
            // Each token's probability given all the others.
            sums[LOG_LIKELIHOOD].add(f64::from(visit.log) - length * ((length - 1.0).max(0.0) + alpha_sum).ln());
            sums[TOKENS].add(length);
            if priors.learns_alpha && schedule.informs_priors(number) {
                counter.add_document(scratch.counts(), length, alpha_sum);
            }
            momentum.move_row(&mut counts, &mut spare, scratch.counts(), visit.length);
            state[..width].copy_from_slice(&counts[..width]);
        }
        counter.finish(&mut statistics.sums[PRIOR_SUMS..]);
    }

    fn maximize(&mut self, Totals { words, sums }: Totals<'_, f32>) -> Epoch {
        let (objective, tokens) = (sums[LOG_LIKELIHOOD], sums[TOKENS]);
        let (per_token, last) = (objective / tokens.max(f64::MIN_POSITIVE), self.schedule.is_last());
        let topic_size = self.totals.iter().sum::<f64>() / self.totals.len() as f64;
        let tables = (&mut self.counts, &mut self.previous);
        self.totals = self.schedule.word_momentum().move_table(tables, (words, &self.scales), |word, new| {
            if !last {
                self.seeds.hold(word as u32, new, topic_size);
            }
            if let Some(earlier) = &self.earlier {
                blend::add_earlier(earlier.row(word), new);
            }
        });
        if self.schedule.learns_priors() {
            self.priors.learn(&sums[PRIOR_SUMS..], &self.counts, &self.totals, self.schedule.is_late());
        }
        let top_words = likeliest(&self.counts, self.trace_words);

        self.survivors = None;
        let change = self.schedule.advance(per_token);
        if let Some(count) = self.schedule.topics_to_drop(self.counts.columns(), self.topics) {
            self.drop_topics(count);
        }
        Epoch { objective, per_token, change, top_words, last, ..Epoch::default() }
    }
}

/// 1 / (N_k + Vη), padded.
pub(crate) fn inverse_totals(totals: &[f64], words: usize, eta: f64) -> Vec<f32> {
    padded(&totals.iter().map(|total| (total + words as f64 * eta).recip()).collect::<Vec<_>>())
}
