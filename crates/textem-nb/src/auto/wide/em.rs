//! Soft EM in which a document has a weight in only its likeliest few classes.

use rayon::prelude::*;
use textem_corpus::{Job, Progress};
use textem_math::{Rows, Top, scale, softmax};

use super::Sparse;
use crate::Result;
use crate::auto::pool::Pool;
use crate::auto::scorers::soft_em::{boost, fixed_sizes, scale_by_squares, shares_of};
use crate::auto::tuning::{BACKGROUND, LAST_SPREAD, NEGLIGIBLE, SHORTLIST, SHORTLIST_WORK, WIDE_ITERATIONS};
use crate::rows::push_summed;

/// The spread is measured on about so many documents.
const SPREAD_SAMPLE: usize = 300;

/// Classes with their scores, the highest first.
type Shortlist = Vec<(f64, u32)>;

pub(super) struct SparseEm {
    pub scorer: Sparse,
    /// For each word, its expected weight in each class.
    pub counts: Rows,
    /// The expected documents of each class.
    pub sizes: Vec<f64>,
}

impl SparseEm {
    pub fn fit(pool: &Pool<'_>, visible: &[usize], job: &Job) -> Result<Self> {
        let (unlabeled, mut weights) = (Vec::from_iter(pool.unlabeled()), vec![Vec::new(); pool.rows.len()]);
        let boost = boost(pool, visible, pool.voices.iter().sum::<f32>().into());
        for (row, example) in visible.iter().map(|&row| (row, pool.examples.all[row])) {
            weights[row].push((example.class as u32, boost * example.weight));
        }
        let mut em = Self::m_step(pool, visible, &weights);
        for _ in 0..if unlabeled.is_empty() { 0 } else { WIDE_ITERATIONS } {
            for (&row, shortlist) in unlabeled.iter().zip(em.shortlists(pool, &unlabeled, job)?) {
                let mut shares: Vec<f64> = shortlist.iter().map(|&(score, _)| score).collect();
                softmax(&mut shares, None);
                let likely = shortlist.iter().zip(shares).filter(|&(_, share)| share > NEGLIGIBLE.into());
                weights[row] = likely.map(|(&(_, class), share)| (class, pool.voices[row] * share as f32)).collect();
            }
            em = Self::m_step(pool, visible, &weights);
        }
        Ok(em)
    }

    /// That of [`SoftModel`](crate::auto::SoftModel), from each row's `weights` in a few classes.
    fn m_step(pool: &Pool<'_>, visible: &[usize], weights: &[Vec<(u32, f32)>]) -> Self {
        let (mut counts, mut entries, mut masses) = (Rows::default(), Vec::new(), vec![0.0; pool.classes]);
        for word in 0..pool.words() {
            entries.clear();
            for (row, value) in pool.by_word.pairs(word) {
                entries.extend(weights[row as usize].iter().map(|&(class, weight)| (class, weight * value)));
            }
            push_summed(&mut counts, &mut entries);
            counts.pairs(word).for_each(|(class, count)| masses[class as usize] += count);
        }
        let (mass, mut ratios) = (masses.iter().sum::<f32>(), Rows::with_capacity(counts.entries()));
        for word in 0..pool.words() {
            let factor = mass / (BACKGROUND * counts.get(word).1.iter().sum::<f32>() + 1.0);
            let ratio = |class: u32, count: f32| (factor * count / masses[class as usize].max(1e-9 * mass)).ln_1p();
            ratios.push(counts.pairs(word).map(|(class, count)| (class, ratio(class, count))));
        }
        let mut sizes = fixed_sizes(pool, visible);
        weights[pool.unlabeled()]
            .iter()
            .flatten()
            .for_each(|&(class, weight)| sizes[class as usize] += f64::from(weight));

        let mut scorer = Sparse { weights: ratios, bias: vec![0.0; pool.classes] };
        let sample = (0..pool.rows.len()).step_by(pool.rows.len().div_ceil(SPREAD_SAMPLE));
        let scores = sample.clone().flat_map(|row| scorer.scores(pool, row));
        let squares = scores.map(|score| f64::from(score * score)).sum();
        scale(&mut scorer.weights.values, scale_by_squares(LAST_SPREAD, squares, (sample.len() * pool.classes) as f64));
        scorer.bias = shares_of(sizes.iter().copied(), &pool.taught).iter().map(|share| share.ln() as f32).collect();
        Self { scorer, counts, sizes }
    }

    /// The likeliest classes of each of the `rows`, by as many of its rarest words as can be afforded.
    pub fn shortlists(&self, pool: &Pool<'_>, rows: &[usize], job: &Job) -> Result<Vec<Shortlist>> {
        let Sparse { weights, bias } = &self.scorer;
        let classes_of = |word: u32| weights.get(word as usize).0.len();
        let shortlist = |scores: &mut Vec<f32>, &row: &usize| {
            job.report(Progress::Working)?;
            let (mut words, mut work) = (Vec::from_iter(pool.rows.pairs(row)), 0);
            words.sort_by_key(|&(word, _)| classes_of(word));
            scores.clone_from(bias);
            for (word, value) in words {
                work += classes_of(word);
                if work > SHORTLIST_WORK * pool.classes {
                    break;
                }
                weights.pairs(word as usize).for_each(|(class, weight)| scores[class as usize] += value * weight);
            }
            let mut top = Top::new(SHORTLIST);
            (0..).zip(&*scores).for_each(|(class, &score)| top.offer(score.into(), || class));
            let mut shortlist = top.into_sorted();
            shortlist.shrink_to_fit();
            Ok(shortlist)
        };
        rows.par_iter().map_init(Vec::new, shortlist).collect()
    }
}
