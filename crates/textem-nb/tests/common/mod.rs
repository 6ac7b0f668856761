//! Small corpora for the tests.

#![allow(dead_code)]

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use textem_nb::{Corpus, Evaluation, Job, Method, NaiveBayes, NbParams, Record, TextSettings};

pub const TOY: [(&str, &str); 2] = [("a", "red red blue"), ("b", "blue green green")];

pub fn em() -> Method {
    Method::Em(Default::default())
}

pub fn supervised() -> Method {
    Method::Supervised(Default::default())
}

pub fn methods() -> [Method; 3] {
    [Method::Auto, em(), supervised()]
}

/// Pairs of a label, which may be empty, and a text.
pub fn records(rows: &[(&str, &str)]) -> Vec<Record> {
    rows.iter().map(|&(label, text)| Record::new(text).with_label(label)).collect()
}

/// Nothing is pruned.
pub fn corpus(records: &[Record]) -> Corpus {
    Corpus::from_records(records.to_vec(), &TextSettings { min_documents: Some(1), ..TextSettings::default() }).unwrap()
}

pub fn fit(method: Method, records: &[Record]) -> NaiveBayes {
    NbParams::new(method).check().unwrap().fit(&corpus(records), &Job::default()).unwrap().model
}

pub fn update(model: &NaiveBayes, records: &[Record]) -> NaiveBayes {
    let corpus = Corpus::extend(records.iter().cloned().map(Ok), model.lexicon(), &Job::default()).unwrap();
    model.update(&corpus, &Job::default()).unwrap().model
}

pub fn toy() -> NaiveBayes {
    fit(supervised(), &records(&TOY))
}

pub fn evaluate(model: &NaiveBayes, records: &[Record]) -> Evaluation {
    model.evaluate(records.iter().cloned().map(Ok), 10, &Job::default()).unwrap()
}

/// Documents of 20 words in classes `c0`, `c1` and so on, in turn. Half the words are among the class's own 100
/// (`c0w0` to `c0w99`), and the rest among 100 shared ones. Only the first `labeled` documents have their label.
pub fn planted(classes: usize, documents: usize, labeled: usize, seed: u64) -> Vec<Record> {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let record = |number: usize| {
        let class = format!("c{}", number % classes);
        let word = |_| format!("{}w{}", if random.random() { &class } else { "" }, random.random_range(0..100));
        let text = (0..20).map(word).collect::<Vec<_>>().join(" ");
        Record::new(text).with_id(number).with_label(if number < labeled { &class } else { "" })
    };
    (0..documents).map(record).collect()
}

#[track_caller]
pub fn assert_close(actual: &[f64], expected: &[f64], tolerance: f64) {
    let close = actual.iter().zip(expected).all(|(actual, expected)| (actual - expected).abs() <= tolerance);
    assert!(close && actual.len() == expected.len(), "{actual:?} is not {expected:?}");
}
