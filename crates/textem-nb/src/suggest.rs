//! Picks the documents most worth labeling, by greedy optimal design in the latent space: each pick is the one whose
//! label would most shrink the variance of a linear model's scores on the documents that are still in doubt. That
//! favors typical documents, and after each pick its neighbors are worth less, so the picks vary. Such picks are harder
//! than most documents, so random ones are mixed in for the estimate.

use std::collections::HashSet;

use nalgebra::DMatrix;
use rayon::prelude::*;
use textem_corpus::{Bytes, Corpus, Job, Progress, Record, TextSettings, Vectors};
use textem_math::kernels::{self, dot};
use textem_math::{Rows, Table, Top, add_scaled, best, lot, normalize, numbers, scale};

use crate::auto::{Latent, Weighting, place};
use crate::reservoir::Reservoir;
use crate::rows::fingerprint;
use crate::training::{RANDOM_EVERY, is_empty_list};
use crate::{NaiveBayes, Result};

/// There is a sample of the unlabeled documents, and one of the labeled. The random picks come from a further one, which is smaller by this factor.
const RANDOM_SMALLER: usize = 10;
/// A label is worth another look if a fit that had it hidden gives it less than this probability.
const DOUBTFUL: f64 = 0.25;
/// The variance of a label's noise, where a document has length 1.
const NOISE: f32 = 0.5;
/// Up to this many different words, a longer document is worth more.
const ENOUGH_WORDS: usize = 40;

/// A sample of documents, ready to be ranked again and again as labels come in.
pub struct Suggester {
    /// Each with its number in the input, ascending.
    documents: Vec<(usize, Record)>,
    /// Their places, in the order of the random picks.
    random_order: Vec<usize>,
    /// Equal for documents with the same words.
    fingerprints: Vec<Option<u64>>,
    /// Latent coordinates, shrunk to the root of their length so that a few extreme documents do not take all picks.
    points: Table<f32>,
    /// The factor on each document's gain: a label also teaches the document's own words.
    worths: Vec<f32>,
}

impl Suggester {
    /// Reads documents, labeled or not, and keeps a bounded sample.
    pub fn new(
        records: impl Iterator<Item = textem_corpus::Result<Record>>,
        settings: &TextSettings,
        seed: u64,
        job: &Job,
    ) -> Result<Self> {
        let mut samples = [1, 1, RANDOM_SMALLER].map(Reservoir::new);
        for (number, record) in records.enumerate() {
            let record = record?;
            if number % 1024 == 0 {
                job.report(Progress::Reading(number))?;
            }
            let is_labeled = record.label.as_ref().is_some_and(|label| !is_empty_list(label));
            if !is_labeled {
                samples[2].offer(!record.body.mark(), number, || record.clone());
            }
            samples[usize::from(is_labeled)].offer(lot(seed, number).to_bits(), number, || record);
            job.room_after(samples.iter().map(|sample| sample.bytes).sum())?;
        }
        let text_bytes: usize = samples.iter().map(|sample| sample.bytes).sum();
        let mut documents: Vec<_> = samples.into_iter().flat_map(Reservoir::into_records).collect();
        documents.sort_by_key(|&(number, _)| number);
        documents.dedup_by_key(|&mut (number, _)| number);
        let mut random_order: Vec<usize> = (0..documents.len()).collect();
        random_order.sort_by_cached_key(|&place| documents[place].1.body.mark());
        let bodies = documents
            .iter()
            .map(|(_, record)| Ok(Record { label: None, fields: Default::default(), ..record.clone() }));
        let corpus = Corpus::build(bodies, settings, &job.clone().max_memory(Bytes(job.memory().0 - text_bytes)))?;
        let entries: usize = corpus.document_frequencies().iter().map(|&documents| documents as usize).sum();
        let size = corpus.lexicon().vectors().map_or(0, Vectors::dimensions);
        let latent_bytes = Latent::bytes(corpus.len(), entries.max(size * corpus.len()), corpus.vocabulary().len());
        let entries = entries + 2 * size * corpus.len();
        corpus.make_room(text_bytes + 8 * entries + latent_bytes, job)?;

        let weighting = Weighting::new(corpus.len(), corpus.document_frequencies());
        let (mut rows, mut fingerprints, mut values) = (Rows::default(), Vec::new(), Vec::new());
        corpus.for_each_row(|_, row| {
            weighting.weigh(row, &mut values);
            rows.push(row.ids.iter().copied().zip(values.iter().copied()));
            fingerprints.push((!row.is_empty()).then(|| fingerprint(row)));
        })?;
        let mut spaces = Vec::from_iter(Latent::fit(&rows, &weighting, seed, job)?);
        if let Some(mut vectors) = corpus.vectors(&Vec::from_iter(0..corpus.len()), job)? {
            let mut rows = Rows::with_capacity(size * corpus.len());
            for (row, (_, record)) in documents.iter_mut().enumerate() {
                record.vector = Some(vectors.values(row).into());
                place(vectors.row_mut(row), &[]);
                rows.push_apart(0..size as u32, vectors.values(row).iter().copied());
            }
            spaces.extend(Latent::fit(&rows, &Weighting(vec![1.0; size]), seed, job)?);
        }
        let mut points = side_by_side(&spaces, rows.len());
        points.par_rows_mut().for_each(|point| {
            let length = normalize(point);
            scale(point, length.sqrt());
        });
        let worths = (0..rows.len()).map(|row| (rows.get(row).0.len().min(ENOUGH_WORDS) as f32).sqrt()).collect();
        Ok(Self { documents, random_order, fingerprints, points, worths })
    }

    /// Up to `count` unlabeled documents, the best first, each with its number in the input, from 0. Every third is
    /// random, and a fit tells those by their texts.
    ///
    /// Documents count as labeled if they came with a label, if the `model` was trained on them, or if their numbers
    /// are in `answered`. Those in `skipped` are not picked either, nor is a copy of any of these.
    pub fn suggest(
        &self,
        model: Option<&NaiveBayes>,
        answered: &HashSet<usize>,
        skipped: &HashSet<usize>,
        count: usize,
    ) -> Result<Vec<(usize, &Record)>> {
        let judged = self.documents.par_iter().map_init(
            || model.map(|model| (model, model.lexicon().encoder())),
            |model, (number, record)| {
                let has_tags = model.as_ref().is_some_and(|(model, _)| model.is_multi_label());
                let labeled = record.label.as_ref().is_some_and(|label| has_tags || !is_empty_list(label))
                    || answered.contains(number);
                let Some((model, encoder)) = model else { return Ok((labeled, 1.0)) };
                let document = encoder.encode(record)?;
                let prediction = model.predict_known(document.row());
                let likeliest: Vec<f64> =
                    prediction.ranked(2).iter().map(|&class| prediction.probabilities[class]).collect();
                let familiarity = model.familiarity_known(document.row()).unwrap_or(1.0);
                let margin = familiarity
                    * match prediction.labels {
                        Some(_) => {
                            prediction.probabilities.iter().map(|share| (2.0 * share - 1.0).abs()).product::<f64>()
                        }
                        None => likeliest[0] - likeliest.get(1).unwrap_or(&0.0),
                    };
                Ok((labeled || model.recall(document.row(), &record.body).is_some(), (1.0 - margin).max(1e-3) as f32))
            },
        );
        let (labeled, doubts): (Vec<bool>, Vec<f32>) = judged.collect::<Result<Vec<_>>>()?.into_iter().unzip();
        let mut closed: Vec<bool> = self
            .documents
            .iter()
            .zip(&labeled)
            .map(|((number, _), &labeled)| labeled || skipped.contains(number))
            .collect();
        let mut taken: HashSet<u64> =
            (0..closed.len()).filter(|&row| closed[row]).filter_map(|row| self.fingerprints[row]).collect();

        // A label that the model would have guessed anyway teaches it little.
        let worths: Vec<f32> = self.worths.iter().zip(&doubts).map(|(worth, doubt)| worth * doubt * doubt).collect();
        let (mut design, mut picks) = (Design::new(&self.points, &labeled, &doubts), Vec::new());
        let turn = labeled.iter().filter(|&&labeled| labeled).count() + 1;
        while picks.len() < count {
            let mut gains: Vec<f32> = design.gains().iter().zip(&worths).map(|(gain, worth)| gain * worth).collect();
            for ((gain, &closed), fingerprint) in gains.iter_mut().zip(&closed).zip(&self.fingerprints) {
                match fingerprint {
                    _ if closed => *gain = f32::NEG_INFINITY,
                    Some(fingerprint) if taken.contains(fingerprint) => *gain = f32::NEG_INFINITY,
                    None => *gain = -1.0,
                    Some(_) => {}
                }
            }
            let is_random = (turn + picks.len()).is_multiple_of(RANDOM_EVERY);
            let random = self.random_order.iter().copied().find(|&place| is_random && gains[place] >= 0.0);
            let pick = random.unwrap_or_else(|| best(gains.iter()));
            if gains[pick] == f32::NEG_INFINITY {
                break;
            }
            design.observe(pick);
            closed[pick] = true;
            taken.extend(self.fingerprints[pick]);
            picks.push((self.documents[pick].0, &self.documents[pick].1));
        }
        Ok(picks)
    }

    /// Up to `count` labeled documents that the `model` would label otherwise, the most doubtful first. Those with
    /// these `settled` numbers are left out.
    pub fn doubtful(
        &self,
        model: &NaiveBayes,
        settled: impl Fn(usize) -> bool,
        count: usize,
    ) -> Result<Vec<(usize, &Record)>> {
        let (mut encoder, mut doubtful) = (model.lexicon().encoder(), Top::new(count));
        for (number, record) in self.documents.iter().filter(|(number, _)| !settled(*number)) {
            let Some(label) = &record.label else { continue };
            let given: Vec<usize> = model.labels_in(label).iter().filter_map(|label| model.class_of(label)).collect();
            let support = match given[..] {
                _ if model.is_multi_label() => Some(model.judge_several(&mut encoder, record)?.least_support(&given).1),
                [given] => {
                    let trace = model.recall(encoder.count(record)?.row(), &record.body).unwrap_or_default();
                    trace.verdict.filter(|verdict| verdict.class != given).and_then(|_| trace.support_for(given))
                }
                _ => None,
            };
            support
                .filter(|&support| support < DOUBTFUL)
                .inspect(|support| doubtful.offer(-support, || (*number, record)));
        }
        Ok(doubtful.into_sorted().into_iter().map(|(_, document)| document).collect())
    }
}

/// The coordinates of so many rows in all `spaces`, with a mean squared length of 1.
fn side_by_side(spaces: &[Latent], rows: usize) -> Table<f32> {
    let factor = (spaces.len() as f32).sqrt().recip();
    Table::from_fn(rows, spaces.iter().map(Latent::dimensions).sum::<usize>().max(1), |row, point| {
        let coordinates = spaces.iter().flat_map(|space| space.coordinates.values(row));
        point.fill(1.0);
        point.iter_mut().zip(coordinates).for_each(|(value, coordinate)| *value = factor * coordinate);
    })
}

/// A Bayesian linear model with weight covariance Σ, over points z, with M = Σ_d doubt_d z_d z_dᵀ.
struct Design<'a> {
    points: &'a Table<f32>,
    /// Σz for each point.
    spread: Table<f32>,
    /// MΣz for each point.
    reach: Table<f32>,
}

impl<'a> Design<'a> {
    fn new(points: &'a Table<f32>, labeled: &[bool], doubts: &[f32]) -> Self {
        let moment = |weight: &(dyn Fn(usize) -> f32 + Sync)| {
            let mut weighted = points.clone();
            weighted.par_rows_mut().enumerate().for_each(|(row, point)| scale(point, weight(row)));
            weighted.gram(points, |value| value)
        };
        let identity = DMatrix::identity(points.columns(), points.columns());
        let precision = moment(&|row| f32::from(labeled[row]) / NOISE) + &identity;
        let spread = points.product(&Table::from_matrix(&precision.try_inverse().unwrap_or(identity)));
        let reach = spread.product(&Table::from_matrix(&moment(&|row| doubts[row])));
        Self { points, spread, reach }
    }

    /// For each point, zᵀΣMΣz / (zᵀΣz + noise): the variance that its label would remove.
    fn gains(&self) -> Vec<f32> {
        let gain = |row| dot(self.spread.row(row), self.reach.row(row)).max(0.0) / self.variance(row);
        (0..self.points.rows()).into_par_iter().with_min_len(1024).map(gain).collect()
    }

    fn variance(&self, row: usize) -> f32 {
        dot(self.spread.row(row), self.points.row(row)) + NOISE
    }

    /// The Sherman–Morrison update for one more label.
    fn observe(&mut self, row: usize) {
        let (variance, mut overlaps) = (self.variance(row), vec![0.0; self.points.rows()]);
        kernels::dot_rows(self.points, &numbers(self.points.rows()), self.spread.row(row), &mut overlaps);
        for table in [&mut self.spread, &mut self.reach] {
            let picked = table.row(row).to_vec();
            table
                .par_rows_mut()
                .zip(&overlaps)
                .for_each(|(values, overlap)| add_scaled(values, &picked, -overlap / variance));
        }
    }
}
