//! The first topics: the corpus's own word frequencies with some noise, each tilted toward one document.

use rand::seq::index;
use rand::{RngExt, SeedableRng};
use rand_pcg::{Pcg64, Pcg64Mcg};
use textem_corpus::Corpus;
use textem_math::Table;

use super::influence::Influence;
use super::seeds::Seeds;
use crate::Result;
use crate::collapsed::tuning::{SHORT_START, START_POOL, TILT};

/// Counts for so many `topics`, on the scale of a `sample` of the corpus.
pub(super) fn counts(
    corpus: &Corpus,
    topics: usize,
    (seeds, influence): (&Seeds, &Influence),
    sample: f64,
    seed: u64,
) -> Result<Table<f32>> {
    let mut rng = Pcg64::seed_from_u64(seed);
    let noise_seed: u64 = rng.random();
    let mut counts = Table::from_fn(corpus.vocabulary().len(), topics, |word, row: &mut [f32]| {
        let mut rng = Pcg64Mcg::seed_from_u64(noise_seed ^ word as u64);
        let most = f64::from(influence.per_word) * f64::from(corpus.document_frequencies()[word]);
        let mean = (corpus.word_totals()[word].min(most) * sample / topics as f64) as f32;
        let spread = mean.sqrt().min(mean);
        row.iter_mut().for_each(|count| *count = mean + spread * (2.0 * rng.random::<f32>() - 1.0));
    });

    let pool = index::sample(&mut rng, corpus.len(), corpus.len().min(START_POOL.max(4 * topics))).into_vec();
    let mut pool = corpus.select(&pool)?;
    pool.retain(|document| !document.row().is_empty());
    pool.iter_mut().for_each(|document| *document = influence.limit(document.row(), &mut Vec::new()).to_document());
    // A long document shows more of a topic, and has more tokens for one to explain.
    let (free, weight) = (seeds.topics()..topics, |place: usize| pool[place].row().length().powi(2));
    let chosen =
        index::sample_weighted(&mut rng, pool.len(), weight, free.len().min(pool.len())).expect("weights are positive");
    let topic_size = influence.tokens * sample / topics as f64;
    for (topic, document) in free.zip(chosen).map(|(topic, place)| (topic, pool[place].row())) {
        let weight = (TILT * topic_size / (document.length() + SHORT_START)) as f32;
        document.iter().for_each(|(word, count)| counts.row_mut(word as usize)[topic] += weight * count);
    }
    seeds.words().for_each(|word| seeds.hold(word, counts.row_mut(word as usize), topic_size));
    Ok(counts)
}
