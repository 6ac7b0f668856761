//! Picks the number of topics by trying several.

use rayon::prelude::*;
use textem_corpus::{Corpus, Job, Row};
use textem_math::draw;

use crate::collapsed::first_sample;
use crate::eval::{Coherence, Completion, Counts, TopWords};
use crate::{CheckedLdaParams, LdaFit, LdaModel, LdaParams, Method, Result};
use textem_corpus::internal::within;

/// The numbers of topics that are tried when none are given, as far as each topic gets enough documents and tokens.
const USUAL: [usize; 11] = [2, 3, 4, 5, 7, 10, 15, 20, 30, 40, 50];
/// These follow, one by one, for as long as the largest number so far is the best.
const FURTHER: [usize; 6] = [70, 100, 150, 200, 300, 500];
const DOCUMENTS_PER_TOPIC: usize = 8;
/// A tenth of the documents is held out, but no more than this. Coherence is counted on up to ten times as many.
const HELD_OUT: usize = 2000;
/// A thread scores so many documents at a time.
const AT_ONCE: usize = 256;
/// More topics must lower perplexity by this share to be worth having.
const WORTHWHILE: f64 = 0.01;
/// A number's merit is its NPMI, plus these times its stability and its fall in log perplexity.
const STABILITY_WEIGHT: f64 = 0.3;
const FIT_WEIGHT: f64 = 0.3;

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
    /// A quick [sweep](Self::sweep) over the numbers that suit the corpus, for a user who has given none.
    pub fn pick_topics(&self, corpus: &Corpus, job: &Job) -> Result<Sweep> {
        self.sweep(corpus, &[], Sweep::SEEDS - 1, job)
    }

    /// Fits each number of `topics` from so many `seeds`, and recommends one. With no numbers given, it tries those
    /// that suit the corpus's size, and larger ones while the largest is best. These settings' own number of topics is not used.
    pub fn sweep(&self, corpus: &Corpus, topics: &[usize], seeds: usize, job: &Job) -> Result<Sweep> {
        within("fits", seeds, 1..=100)?;
        let (mut topics, further) = match topics {
            [] => usual_topics(corpus, self.0.method.seeds().len()),
            given => (given.to_vec(), Vec::new()),
        };
        topics.sort_unstable();
        topics.dedup();
        let with = |topics| LdaParams { topics, ..self.0.clone() }.check();
        let planned = topics.len();
        let settings = topics.into_iter().chain(further).map(with).collect::<Result<Vec<_>>>()?;

        // The trials learn from no more than the sample on which the largest planned fit would find its topics.
        let held_out = (corpus.len() / 10).clamp(1, HELD_OUT).min(corpus.len() - 1);
        let effort = if let Method::Collapsed(options) = &self.0.method { options.effort } else { 1.0 };
        let share = first_sample(settings[planned - 1].0.topics, effort, corpus.len(), corpus.summary().tokens);
        let mut drawn = draw(0..corpus.len(), held_out + (share * corpus.len() as f64) as usize, self.0.seed);
        let mut judged = drawn[..drawn.len().min(10 * HELD_OUT)].to_vec();
        let (held_out, training) = drawn.split_at_mut(held_out);
        [&mut *held_out, training, &mut judged].into_iter().for_each(<[_]>::sort_unstable);
        let [held_out, training, judged] = [&*held_out, training, &judged].map(|numbers| corpus.subset(numbers, job));
        let (held_out, training, judged) = (held_out?, training?, judged?);
        let trial_job = job.clone().checkpoint(None);
        let mut trials = Vec::new();
        for CheckedLdaParams(params) in &settings {
            if trials.len() >= planned && recommend(&trials) + 1 < trials.len() {
                break;
            }
            let mut trial = Trial {
                topics: params.topics,
                perplexity: 0.0,
                document_npmi: 0.0,
                diversity: 0.0,
                stability: None,
                best: false,
            };
            let mut last: Option<LdaModel> = None;
            for seed in (0..seeds as u64).map(|offset| params.seed.wrapping_add(offset)) {
                let model = CheckedLdaParams(LdaParams { seed, ..params.clone() }).fit(&training, &trial_job)?.model;
                trial.perplexity += perplexity(&model, &held_out)? / seeds as f64;
                trial.document_npmi += npmi(&model, &judged)? / seeds as f64;
                trial.diversity += model.diversity() / seeds as f64;
                if let Some(last) = &last {
                    *trial.stability.get_or_insert_default() += model.agreement(last) / (seeds - 1) as f64;
                }
                last = Some(model);
            }
            trials.push(trial);
        }
        let best = recommend(&trials);
        trials[best].best = true;
        Ok(Sweep { fit: settings[best].fit(corpus, job)?, trials })
    }
}

/// The numbers to try, and those that may follow. Seeded topics come on top of the free ones.
fn usual_topics(corpus: &Corpus, seeded: usize) -> (Vec<usize>, Vec<usize>) {
    let most = ((corpus.len() - corpus.summary().empty_documents) / DOCUMENTS_PER_TOPIC).max(USUAL[1]);
    let usual = USUAL.into_iter().filter(|&topics| topics <= most && topics > seeded);
    let further = FURTHER.into_iter().filter(|&topics| topics <= most && topics > seeded + 1);
    (usual.chain([seeded, seeded + 1].into_iter().filter(|_| seeded > 0)).collect(), further.collect())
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
