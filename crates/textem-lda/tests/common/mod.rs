//! Corpora with known topics.
#![allow(dead_code)]

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use textem_lda::corpus::{Body, WordIds};
use textem_lda::{CollapsedParams, Corpus, Job, LdaModel, LdaParams, Method, Record, TextSettings, VemParams};

/// Documents of 100 tokens, each drawn evenly from one of three sets of ten words: `a0` to `a9`, `b0`..., `c0`...
pub fn planted_texts(documents: usize, seed: u64) -> Vec<String> {
    let mut rng = Pcg64::seed_from_u64(seed);
    let text = |document: usize| {
        (0..100).map(|_| format!("{}{} ", ["a", "b", "c"][document % 3], rng.random_range(0..10))).collect()
    };
    (0..documents).map(text).collect()
}

pub fn corpus<T: Into<String> + Send>(texts: Vec<T>) -> Corpus {
    Corpus::from_texts(texts, &TextSettings::default()).unwrap()
}

pub fn planted() -> Corpus {
    corpus(planted_texts(300, 0))
}

/// 2,000 documents of 80 tokens over 3,000 words, with topics from Dirichlet(0.02) and mixtures from Dirichlet(2/K).
pub fn drawn(topics: usize, seed: u64) -> (Corpus, Vec<Vec<f64>>) {
    use rand_distr::{Gamma, weighted::WeightedIndex};
    let mut rng = Pcg64::seed_from_u64(1000 + seed);
    let dirichlet = |rng: &mut Pcg64, size: usize, weight: f64| {
        let draws: Vec<f64> = (0..size).map(|_| rng.sample(Gamma::new(weight, 1.0).unwrap())).collect();
        let total: f64 = draws.iter().sum();
        draws.into_iter().map(|draw| draw / total).collect::<Vec<_>>()
    };
    let truth: Vec<_> = (0..topics).map(|_| dirichlet(&mut rng, 3000, 0.02)).collect();
    let words: Vec<_> = truth.iter().map(|topic| WeightedIndex::new(topic).unwrap()).collect();
    let ids = std::sync::Arc::new(WordIds::Unnamed(3000));
    let records = (0..2000).map(|_| {
        let mixture = WeightedIndex::new(dirichlet(&mut rng, topics, 2.0 / topics as f64)).unwrap();
        let mut token = || {
            let topic = rng.sample(&mixture);
            (rng.sample(&words[topic]) as u32, 1.0)
        };
        Record::new(Body::Counts((0..80).map(|_| token()).collect(), ids.clone()))
    });
    (Corpus::from_records(records, &TextSettings::default()).unwrap(), truth)
}

pub fn both_methods(topics: usize) -> [LdaParams; 2] {
    [LdaParams::new(topics), LdaParams { method: Method::Vem(VemParams::default()), ..LdaParams::new(topics) }]
}

pub fn with_effort(effort: f64) -> Method {
    Method::Collapsed(CollapsedParams { effort, ..CollapsedParams::default() })
}

pub fn fit(params: LdaParams, corpus: &Corpus) -> LdaModel {
    params.check().unwrap().fit(corpus, &Job::default()).unwrap().model
}

/// The first letter that each topic's top ten words share, or `?`.
pub fn sets(model: &LdaModel) -> String {
    let letter = |words: &Vec<&str>| {
        if words.iter().all(|word| word[..1] == words[0][..1]) { words[0][..1].to_owned() } else { "?".into() }
    };
    model.top_words(10).iter().map(letter).collect()
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
