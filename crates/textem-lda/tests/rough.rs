//! Topics of text as people have it: odd documents, words that are everywhere, and many subjects.

mod common;

use common::fit;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use textem_lda::{Corpus, Flaw, Job, LdaModel, LdaParams, TextSettings};

/// Texts of 20 words, each from one of so many subjects of 60 words. A word's first three letters tell its subject.
fn texts(documents: usize, subjects: usize) -> Vec<String> {
    let mut rng = Pcg64::seed_from_u64(0);
    let word = |subject: usize, word: usize| {
        let letters = [subject / 26, subject % 26, word / 26, word % 26].map(|place| char::from(b'a' + place as u8));
        format!("s{} ", String::from_iter(letters))
    };
    (0..documents)
        .map(|document| (0..20).map(|_| word(document % subjects, rng.random_range(0..60))).collect())
        .collect()
}

fn model(texts: Vec<String>, topics: usize, settings: &TextSettings) -> LdaModel {
    fit(LdaParams::new(topics), &Corpus::from_texts(texts, settings).unwrap())
}

/// How many subjects have a topic that lists their words alone.
fn subjects_found(model: &LdaModel) -> usize {
    let pure = model.top_words(10).into_iter().filter(|words| {
        words.iter().all(|word| word.starts_with('s') && word.len() == 5 && word[..3] == words[0][..3])
    });
    pure.map(|words| &words[0][..3]).collect::<std::collections::BTreeSet<_>>().len()
}

#[test]
fn one_giant_or_repetitive_document_owns_no_topic() {
    let mut rng = Pcg64::seed_from_u64(1);
    let giant: String = (0..100_000).map(|_| format!("novel{} ", rng.random_range(0..300))).collect();
    for odd in [giant, "help ".repeat(50_000)] {
        let mut texts = texts(900, 3);
        texts.push(odd);
        let settings = TextSettings { min_documents: Some(1), ..TextSettings::for_topics() };
        assert_eq!(subjects_found(&model(texts.clone(), 3, &settings)), 3);
        assert!(subjects_found(&model(texts, 3, &settings.dropping_boilerplate(Some(false)))) < 3);
    }
}

#[test]
fn a_word_that_is_everywhere_is_likeliest_but_not_listed() {
    let texts = texts(900, 3).into_iter().map(|text| format!("said {text} said")).collect();
    let model = model(texts, 3, &TextSettings::default());
    assert_eq!(model.listed_words(1, Some(1.0)), [["said"]; 3]);
    assert_eq!(subjects_found(&model), 3);
}

#[test]
fn a_topic_of_junk_is_flagged() {
    let mut texts = texts(200, 2);
    texts.extend(vec!["edu writes com http www".to_owned(); 100]);
    let model = model(texts, 3, &TextSettings::default());
    assert_eq!(model.flaws(), [None, None, Some(Flaw::Junk)]);
}

#[test]
fn the_search_goes_on_while_the_most_topics_are_best() {
    let corpus = Corpus::from_texts(texts(2100, 70), &TextSettings::default()).unwrap();
    let sweep = LdaParams::new(1).check().unwrap().sweep(&corpus, &[], 1, &Job::default()).unwrap();
    assert!(sweep.fit.model.topics() >= 70);
    assert!(!sweep.trials.last().unwrap().best);
}
