//! Perplexity, coherence and the choice of K.

mod common;

use approx::assert_relative_eq;
use common::*;
use textem_lda::nalgebra::DMatrix;
use textem_lda::{EvalParams, Evaluation, Flaw, Job, LdaModel, LdaParams, Lexicon, Record, TextSettings, coherence};

fn evaluate(model: &LdaModel, texts: &[String]) -> Evaluation {
    model.evaluate(texts.iter().map(|text| Ok(Record::new(text))), &EvalParams::default(), &Job::default()).unwrap()
}

fn given(weights: &[[f64; 4]]) -> LdaModel {
    let lexicon = Lexicon::new(TextSettings::default(), ["a", "b", "c", "d"].into_iter().collect()).unwrap();
    LdaModel::from_topics(
        lexicon,
        &DMatrix::from_row_slice(weights.len(), 4, weights.as_flattened()),
        vec![0.1; weights.len()],
    )
    .unwrap()
}

fn split(texts: &[&'static str]) -> Vec<Vec<&'static str>> {
    texts.iter().map(|text| text.split_whitespace().collect()).collect()
}

const GOLDEN: [&str; 5] = ["a b c", "a b", "a d", "c d", ""];

#[test]
fn perplexity_falls_with_the_right_number_of_topics() {
    let perplexity = |topics| evaluate(&fit(LdaParams::new(topics), &planted()), &planted_texts(60, 1)).perplexity;
    assert_relative_eq!(perplexity(1), 30.0, epsilon = 0.3);
    assert!(perplexity(3) < 12.0);
}

#[test]
fn perplexity_does_not_depend_on_the_size_of_the_test_set() {
    let (model, texts) = (fit(LdaParams::new(3), &planted()), planted_texts(30, 1));
    assert_relative_eq!(
        evaluate(&model, &texts).perplexity,
        evaluate(&model, &[texts.clone(), texts].concat()).perplexity,
        max_relative = 1e-12
    );
}

#[test]
fn uniform_topics_over_four_words_have_perplexity_four() {
    for topics in [1, 3, 20] {
        assert_relative_eq!(
            evaluate(&given(&vec![[1.0; 4]; topics]), &["a b c d a a b c".repeat(9)]).perplexity,
            4.0,
            max_relative = 1e-6
        );
    }
}

#[test]
fn coherence_matches_the_golden_values() {
    let found = coherence(&split(&["a b c"]), &split(&GOLDEN), None).0[0];
    assert_relative_eq!(found.umass, -0.732_408_192_441_239_8, epsilon = 1e-12);
    assert_relative_eq!(found.npmi, 0.194_285_693_984_872_4, epsilon = 1e-12);
    assert_relative_eq!(found.uci, 0.183_882_539_432_915_33, epsilon = 1e-12);
    assert_relative_eq!(found.c_v, 0.726_939_466_229_863, epsilon = 1e-12);
}

#[test]
fn a_word_that_repeats_inside_a_window_is_in_it_until_its_last_use_leaves() {
    assert!(coherence(&split(&["a c"]), &split(&["a b a c d"]), Some(3)).0[0].npmi.abs() < 1e-9);
}

#[test]
fn windows_agree_with_sliding_one() {
    let text = planted_texts(1, 3).remove(0);
    let tokens: Vec<&str> = text.split_whitespace().collect();
    let share = |words: &[&str]| {
        tokens.windows(7).filter(|window| words.iter().all(|word| window.contains(word))).count() as f64 / 94.0
    };
    let expected = ((share(&["a1", "a2"]) + 1e-12) / (share(&["a1"]) * share(&["a2"]))).ln();
    assert_relative_eq!(
        coherence(&split(&["a1 a2"]), std::slice::from_ref(&tokens), Some(7)).0[0].uci,
        expected,
        epsilon = 1e-12
    );
}

#[test]
fn an_absent_word_is_named_and_left_out() {
    let (scores, absent) = coherence(&split(&["a b zzz", "a b"]), &split(&GOLDEN), None);
    assert_eq!((scores[0], absent), (scores[1], vec!["zzz".to_owned()]));
    assert!(scores[0].npmi > 0.0);
}

#[test]
fn twins_and_unused_topics_are_flagged() {
    let model = given(&[[50.0, 50.0, 0.0, 0.0], [0.0, 0.0, 50.0, 50.0], [45.0, 55.0, 0.0, 0.0], [0.1, 0.0, 0.1, 0.0]]);
    assert_eq!(model.flaws(), [None, None, Some(Flaw::DuplicateOf(0)), Some(Flaw::Unused)]);
}

#[test]
fn relevance_puts_particular_words_first() {
    let model = given(&[[60.0, 30.0, 10.0, 0.0], [60.0, 10.0, 0.0, 30.0]]);
    assert_eq!(model.top_word_ids(1, 1.0), [[0], [0]]);
    assert_eq!(model.top_word_ids(1, 0.0), [[2], [3]]);
}

#[test]
fn a_sweep_recommends_the_true_number_of_topics() {
    for topics in [5, 10, 20] {
        let (corpus, params) = (drawn(topics, 0).0, LdaParams::new(topics).check().unwrap());
        let sweep = params.sweep(&corpus, &[3, 5, 10, 15, 20, 30], 2, &Job::default()).unwrap();
        let best: Vec<usize> = sweep.trials.iter().filter(|trial| trial.best).map(|trial| trial.topics).collect();
        assert_eq!(best, [topics], "{:#?}", sweep.trials);
        assert!(sweep.fit.model == params.fit(&corpus, &Job::default()).unwrap().model);
    }
}
