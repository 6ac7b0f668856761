//! Picks the number of topics by trying several.

use std::collections::BTreeSet;

use rayon::prelude::*;
use textem_corpus::{Corpus, Job, Row};
use textem_math::draw;

use crate::collapsed::first_sample;
use crate::eval::{Coherence, Completion, Counts, TopWords};
use crate::{CheckedLdaParams, LdaFit, LdaModel, LdaParams, Method, Result};
use textem_corpus::internal::within;

/// The numbers of topics to choose from when none are given, as far as each topic gets enough documents.
const LADDER: [usize; 17] = [2, 3, 4, 5, 7, 10, 15, 20, 30, 40, 50, 70, 100, 150, 200, 300, 500];
/// A sweep starts with all of them up to this one, and a quick search with only these.
const MOST_USUAL: usize = 50;
const COARSE: [usize; 4] = [4, 10, 20, 40];
/// A quick search learns from this share of the documents, if that leaves it so many tokens.
const QUICK_SHARE: f64 = 1.0 / 3.0;
const QUICK_TOKENS: f64 = 3e5;
const DOCUMENTS_PER_TOPIC: usize = 8;
/// A tenth of the documents is held out, but no more than this. Coherence is counted on up to ten times as many.
const HELD_OUT: usize = 2000;
/// A thread scores so many documents at a time.
const AT_ONCE: usize = 256;
/// More topics must lower perplexity by this share to be worth having.
const WORTHWHILE: f64 = 0.01;
/// A number's merit is its NPMI, plus these times its stability and its fall in log perplexity.
const STABILITY_WEIGHT: f64 = 0.6;
const FIT_WEIGHT: f64 = 0.25;

/// The mean scores of the fits with one number of topics.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    /// The number of topics.
    pub topics: usize,
    /// On held-out documents, by completion. Lower is better.
    pub perplexity: f64,
    /// Of the top 10 words, by the documents that they share; not by windows, as in [`Coherence`]. Higher is better.
    pub document_npmi: f64,
    /// See [`LdaModel::diversity`].
    pub diversity: f64,
    /// The [`LdaModel::agreement`] between seeds: 1 if each finds the same topics. `None` with one seed.
    pub stability: Option<f64>,
    /// Whether this is the recommended number.
    pub best: bool,
}

/// The outcome of [`CheckedLdaParams::sweep`].
pub struct Sweep {
    /// One for each number of topics, in rising order.
    pub trials: Vec<Trial>,
    /// The recommended number, fitted on all documents.
    pub fit: LdaFit,
}

impl Sweep {
    /// The usual number of seeds for each number of topics.
    pub const SEEDS: usize = 3;
}

impl CheckedLdaParams {
    /// A quick [sweep](Self::sweep) for a user who has given no number of topics. It tries a few that lie far apart,
    /// then the neighbors of the best, on a part of a large corpus.
    pub fn pick_topics(&self, corpus: &Corpus, job: &Job) -> Result<Sweep> {
        let share = QUICK_SHARE.max(QUICK_TOKENS / corpus.summary().tokens);
        self.search(corpus, (&self.ladder(corpus), |topics| COARSE.contains(&topics)), Sweep::SEEDS - 1, share, job)
    }

    /// Fits each number of `topics` from so many `seeds`, and recommends one. With no numbers given, it tries those
    /// that suit the corpus's size, and larger ones while the largest is best. These settings' own number of topics is not used.
    pub fn sweep(&self, corpus: &Corpus, topics: &[usize], seeds: usize, job: &Job) -> Result<Sweep> {
        within("fits", seeds, 1..=100)?;
        let (ladder, most) = match topics {
            [] => (self.ladder(corpus), MOST_USUAL),
            given => (given.iter().copied().collect(), usize::MAX),
        };
        self.search(corpus, (&ladder, |topics| topics <= most), seeds, 1.0, job)
    }

    /// The numbers that suit the corpus. Seeded topics come on top of the free ones.
    fn ladder(&self, corpus: &Corpus) -> BTreeSet<usize> {
        let most = ((corpus.len() - corpus.summary().empty_documents) / DOCUMENTS_PER_TOPIC).max(LADDER[1]);
        let seeded = self.0.method.seeds().len();
        let usual = LADDER.into_iter().filter(|&topics| topics <= most && topics > seeded);
        usual.chain([seeded, seeded + 1].into_iter().filter(|_| seeded > 0)).collect()
    }

    /// Tries the numbers of the `ladder` that it `starts` with, or else the first, and goes on until both neighbors of
    /// the best have been tried. The trials learn from at most a `share` of the documents.
    fn search(
        &self,
        corpus: &Corpus,
        (ladder, starts): (&BTreeSet<usize>, impl Fn(usize) -> bool),
        seeds: usize,
        share: f64,
        job: &Job,
    ) -> Result<Sweep> {
        let with = |topics| LdaParams { topics, ..self.0.clone() }.check();
        ladder.iter().try_for_each(|&topics| with(topics).map(drop))?;
        let mut untried: Vec<usize> = ladder.iter().copied().filter(|&topics| starts(topics)).collect();
        if untried.is_empty() {
            untried.extend(ladder.first());
        }

        // Nor do they learn from more than the sample on which the largest of the first would find its topics.
        let effort = if let Method::Collapsed(options) = &self.0.method { options.effort } else { 1.0 };
        let enough = first_sample(untried[untried.len() - 1], effort, corpus.len(), corpus.summary().tokens);
        let parts = Parts::draw(corpus, share.min(enough), self.0.seed, job)?;
        let (mut trials, trial_job) = (Vec::<Trial>::new(), job.clone().checkpoint(None));
        while !untried.is_empty() {
            for topics in untried {
                trials.push(parts.trial(&with(topics)?.0, seeds, &trial_job)?);
            }
            trials.sort_by_key(|trial| trial.topics);
            let best = trials[recommend(&trials)].topics;
            let neighbors = ladder.range(..best).next_back().into_iter().chain(ladder.range(best + 1..).next());
            untried = neighbors.copied().filter(|&topics| trials.iter().all(|trial| trial.topics != topics)).collect();
        }
        let best = recommend(&trials);
        trials[best].best = true;
        Ok(Sweep { fit: with(trials[best].topics)?.fit(corpus, job)?, trials })
    }
}

/// The documents that trials learn from, and those that they are scored on.
struct Parts {
    training: Corpus,
    /// For perplexity.
    held_out: Corpus,
    /// For coherence.
    judged: Corpus,
}

impl Parts {
    fn draw(corpus: &Corpus, share: f64, seed: u64, job: &Job) -> Result<Self> {
        let held_out = (corpus.len() / 10).clamp(1, HELD_OUT).min(corpus.len() - 1);
        let mut drawn = draw(0..corpus.len(), held_out + (share * corpus.len() as f64) as usize, seed);
        let mut judged = drawn[..drawn.len().min(10 * HELD_OUT)].to_vec();
        let (held_out, training) = drawn.split_at_mut(held_out);
        [&mut *held_out, training, &mut judged].into_iter().for_each(<[_]>::sort_unstable);
        let [held_out, training, judged] = [&*held_out, training, &judged].map(|numbers| corpus.subset(numbers, job));
        Ok(Self { training: training?, held_out: held_out?, judged: judged? })
    }

    fn trial(&self, params: &LdaParams, seeds: usize, job: &Job) -> Result<Trial> {
        let topics = params.topics;
        let mut trial =
            Trial { topics, perplexity: 0.0, document_npmi: 0.0, diversity: 0.0, stability: None, best: false };
        let mut last: Option<LdaModel> = None;
        for seed in (0..seeds as u64).map(|offset| params.seed.wrapping_add(offset)) {
            let model = CheckedLdaParams(LdaParams { seed, ..params.clone() }).fit(&self.training, job)?.model;
            trial.perplexity += perplexity(&model, &self.held_out)? / seeds as f64;
            trial.document_npmi += npmi(&model, &self.judged)? / seeds as f64;
            trial.diversity += model.diversity() / seeds as f64;
            if let Some(last) = &last {
                *trial.stability.get_or_insert_default() += model.agreement(last) / (seeds - 1) as f64;
            }
            last = Some(model);
        }
        Ok(trial)
    }
}

/// Runs `visit` on every document in parallel, and returns each thread's `worker()`.
fn score_each<W: Send>(
    corpus: &Corpus,
    worker: impl Fn() -> W + Sync + Send,
    visit: impl Fn(&mut W, Row<'_>) + Sync,
) -> Result<Vec<W>> {
    let workers = (0..corpus.len()).into_par_iter().chunks(AT_ONCE).try_fold(worker, |mut worker, numbers| {
        corpus.select(&numbers)?.iter().for_each(|document| visit(&mut worker, document.row()));
        Ok(worker)
    });
    workers.collect()
}

fn perplexity(model: &LdaModel, corpus: &Corpus) -> Result<f64> {
    let worker = || (Completion::default(), model.inferrer());
    let parts = score_each(corpus, worker, |(completion, inferrer), row| completion.add(inferrer, row, 0))?;
    let mut completion = Completion::default();
    parts.iter().for_each(|(part, _)| completion.merge(part));
    Ok(completion.perplexity())
}

fn npmi(model: &LdaModel, corpus: &Corpus) -> Result<f64> {
    let top = TopWords::new(model.top_word_ids(10, 1.0), model.vocabulary().len(), None);
    let mut counts = Counts::new(&top);
    let parts = score_each(corpus, || Counts::new(&top), |counts, row| counts.add(row.ids, false))?;
    parts.iter().for_each(|part| counts.merge(part));
    Ok(Coherence::mean(&counts.scores()).npmi)
}

/// Of the numbers that predict clearly better than every smaller one, that with the most merit.
fn recommend(trials: &[Trial]) -> usize {
    let gains = |place: usize| {
        !trials[..place].iter().any(|smaller| trials[place].perplexity > (1.0 - WORTHWHILE) * smaller.perplexity)
    };
    let merit = |place: usize| {
        let Trial { document_npmi, stability, perplexity, .. } = trials[place];
        document_npmi + STABILITY_WEIGHT * stability.unwrap_or(0.0)
            - FIT_WEIGHT * if perplexity.is_nan() { 0.0 } else { perplexity.ln() }
    };
    (0..trials.len()).rev().filter(|&place| gains(place)).max_by(|&a, &b| merit(a).total_cmp(&merit(b))).unwrap_or(0)
}
