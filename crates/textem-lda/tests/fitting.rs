//! What a fit finds, and how it copes with extremes.

mod common;

use approx::assert_relative_eq;
use common::*;
use textem_lda::{
    CollapsedParams, Corpus, Document, Job, LdaModel, LdaParams, Method, Record, TextSettings, VemParams, WordGroup,
};

fn seeded(groups: &[(&str, &str)], topics: usize) -> LdaParams {
    let group = |&(name, words): &(&str, &str)| WordGroup {
        name: name.into(),
        words: words.split(' ').map(Into::into).collect(),
    };
    let options = CollapsedParams { seeds: groups.iter().map(group).collect(), ..CollapsedParams::default() };
    LdaParams { method: Method::Collapsed(options), ..LdaParams::new(topics) }
}

fn update(model: &LdaModel, texts: &[&str]) -> LdaModel {
    let records = texts.iter().map(|&text| Ok(Record::new(text)));
    let corpus = Corpus::extend(records, model.lexicon(), &Job::default()).unwrap();
    model.update(&corpus, &Job::default()).unwrap().model
}

/// The drawn topics that a fit does not find.
fn missed(topics: usize, seed: u64) -> usize {
    let (corpus, truth) = drawn(topics, seed);
    let found = fit(LdaParams { seed, ..LdaParams::new(topics) }, &corpus).topic_words();
    let distance = |own: &[f64], topic| found.row(topic).iter().zip(own).map(|(a, b)| (a - b).abs()).sum::<f64>() / 2.0;
    truth.iter().filter(|own| (0..topics).all(|topic| distance(own, topic) >= 0.2)).count()
}

#[test]
fn every_drawn_topic_is_found_from_nine_seeds_in_ten() {
    for topics in [5, 10, 20] {
        assert!((0..10).filter(|&seed| missed(topics, seed) == 0).count() >= 9, "with {topics} topics");
    }
}

#[test]
fn drawn_topics_are_found_when_most_lines_are_idle() {
    let missed = missed(64, 0);
    assert!(missed <= 6, "{missed}");
}

#[test]
fn the_topics_of_a_small_corpus_do_not_blur_into_one() {
    let tickets = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/tickets.csv");
    let reader = textem_lda::Reader::open([tickets], &Default::default()).unwrap();
    let corpus = Corpus::build(reader, &TextSettings::for_topics(), &Job::default()).unwrap();
    for model in (0..5).map(|seed| fit(LdaParams { seed, ..LdaParams::new(4) }, &corpus)) {
        let topic = |word| textem_math::top(model.infer_text(word).into_iter().map(f64::from), 1)[0];
        let topics: std::collections::HashSet<usize> = ["refund", "parcel", "password", "kettle"].map(topic).into();
        assert!(topics.len() == 4 && model.diversity() > 0.8, "{:?}", model.top_words(5));
    }
}

#[test]
fn a_handful_of_short_texts_is_enough_for_two_topics() {
    let corpus = corpus(vec!["red red red blue blue", "red red blue", "dog cat cat", "cat dog dog dog"]);
    for model in (0..10).map(|seed| fit(LdaParams { seed, ..LdaParams::new(2) }, &corpus)) {
        assert_eq!(model.top_words(2), [["red", "blue"], ["dog", "cat"]]);
    }
}

#[test]
fn topics_are_numbered_by_size_and_gamma_follows() {
    let texts: Vec<String> = planted_texts(300, 0)
        .into_iter()
        .enumerate()
        .filter(|(n, _)| n / 3 < [20, 100, 50][n % 3])
        .map(|(_, text)| text)
        .collect();
    let fit = LdaParams::new(3).check().unwrap().fit(&corpus(texts), &Job::default()).unwrap();
    assert_eq!(sets(&fit.model), "bca");
    assert_eq!(fit.gamma().unwrap().row(0).transpose().argmax().0, 2);
    assert!(fit.model.infer_text("a1 a2 a3")[2] > 0.9);
}

#[test]
fn a_thousand_topics_with_tiny_priors_stay_finite_and_keep_every_token() {
    let corpus = corpus(planted_texts(1000, 0));
    let [collapsed, vem] =
        both_methods(1000).map(|params| LdaParams { alpha: Some(0.001), learn_alpha: false, ..params });
    let short = Method::Vem(VemParams { epochs: 2, ..VemParams::default() });
    let quick = Method::Collapsed(CollapsedParams { eta: Some(0.001), effort: 0.3, ..CollapsedParams::default() });
    for params in [LdaParams { method: quick, ..collapsed }, LdaParams { method: short, ..vem }] {
        let model = fit(params, &corpus);
        assert!(model.topic_words().row_iter().all(|topic| (topic.sum() - 1.0).abs() < 1e-9));
        for length in [1.0, 1e6] {
            let document = Document::new([(0, length)]).unwrap();
            let gamma: f64 =
                model.inferrer().gamma(document.row()).unwrap().iter().map(|&weight| f64::from(weight)).sum();
            assert_relative_eq!(gamma, f64::from(length) + 1.0, max_relative = 1e-4);
        }
    }
}

#[test]
fn a_learned_alpha_stays_in_range_when_its_optimum_does_not() {
    for (corpus, topics) in [(corpus(vec!["red blue"; 20]), 2), (planted(), 3)] {
        for model in both_methods(topics).map(|params| fit(params, &corpus)) {
            assert!(model.alpha().iter().all(|alpha| alpha.is_finite() && *alpha > 0.0));
            assert!(model.convergence().iter().all(|bound| bound.is_finite()));
        }
    }
}

#[test]
fn a_one_word_document_has_two_hundred_shares_that_sum_to_one() {
    let shares = fit(LdaParams::new(200), &planted()).infer_text("a1");
    assert_eq!(shares.len(), 200);
    assert_relative_eq!(shares.iter().map(|&share| f64::from(share)).sum::<f64>(), 1.0, epsilon = 1e-6);
}

#[test]
fn a_document_with_no_known_word_gets_the_prior() {
    for model in both_methods(3).map(|params| fit(params, &planted())) {
        let total: f64 = model.alpha().iter().sum();
        for text in ["", "!!!", "zzz"] {
            model
                .infer_text(text)
                .iter()
                .zip(model.alpha())
                .for_each(|(&share, alpha)| assert_relative_eq!(f64::from(share), alpha / total, epsilon = 1e-6));
        }
    }
}

#[test]
fn a_training_document_that_filters_empty_keeps_its_row() {
    let settings = TextSettings { stop_words: vec!["the".into()], ..TextSettings::default() };
    let corpus = Corpus::from_texts(["red blue", "the", "green"], &settings).unwrap();
    for params in both_methods(2) {
        assert_eq!(params.check().unwrap().fit(&corpus, &Job::default()).unwrap().gamma().unwrap().shape(), (3, 2));
    }
}

#[test]
fn more_topics_than_documents_fit_or_say_why_not() {
    let (corpus, [collapsed, vem]) = (corpus(vec!["red blue", "green"]), both_methods(5));
    assert_eq!(fit(collapsed, &corpus).topics(), 5);
    let error = vem.check().unwrap().fit(&corpus, &Job::default()).err().unwrap().to_string();
    assert!(error.contains("only 2") && error.contains("lower `topics`"), "{error}");
}

#[test]
fn settings_out_of_range_are_named() {
    let error = |params: LdaParams| params.check().unwrap_err().to_string();
    assert_eq!(error(LdaParams::new(0)), "`topics` must be from 1 to 10000, got 0");
    assert!(error(LdaParams { alpha: Some(f64::NAN), ..LdaParams::new(2) }).starts_with("`alpha` must be"));
    assert!(error(seeded(&[("a", "x"), ("b", "y")], 1)).contains("at least 2"));
}

#[test]
fn an_id_past_the_vocabulary_is_an_error() {
    let model = fit(LdaParams::new(2), &corpus(vec!["red blue", "green"]));
    let error = model.inferrer().shares(Document::new([(3, 1.0)]).unwrap().row()).unwrap_err();
    assert!(error.to_string().contains("word id 3 is outside the 3-word vocabulary"));
}

#[test]
fn seed_words_hold_their_topics() {
    let corpus = planted();
    for seed in 0..10 {
        let model =
            fit(LdaParams { seed, ..seeded(&[("third", "c4"), ("first", "a7"), ("second", "b0")], 3) }, &corpus);
        assert_eq!((sets(&model).as_str(), model.name(1)), ("cab", Some("first")));
        assert_relative_eq!(model.tokens(), corpus.summary().tokens, max_relative = 1e-5);
        assert!(sets(&fit(LdaParams { seed, ..seeded(&[("only", "B3")], 3) }, &corpus)).starts_with('b'));
    }
}

#[test]
fn missing_seed_words_are_named_and_the_fit_goes_on() {
    let fit = seeded(&[("one", "a1 unicorn"), ("two", "dragon")], 3)
        .check()
        .unwrap()
        .fit(&planted(), &Job::default())
        .unwrap();
    let warnings = fit.warnings.join("\n");
    assert!(warnings.contains("unicorn") && warnings.contains("\"two\" has no seed word left"), "{warnings}");
    assert!(sets(&fit.model).starts_with('a'));
}

#[test]
fn an_update_adds_words_and_keeps_ids_topics_and_names() {
    for mut model in both_methods(3).map(|params| fit(LdaParams { seed: 1, ..params }, &planted())) {
        model.rename(2, "last").unwrap();
        let updated = update(&model, &["pink pink"]);
        assert!(updated.vocabulary().iter().eq(model.vocabulary().iter().chain(["pink"])));
        assert_eq!((sets(&updated), updated.name(2), updated.documents()), (sets(&model), Some("last"), 301));
        assert_relative_eq!(updated.tokens(), model.tokens() + 2.0, max_relative = 1e-5);
    }
}

#[test]
fn an_update_puts_a_new_word_with_its_neighbors() {
    let model = fit(LdaParams::new(3), &planted());
    let updated = update(&model, &["b1 b2 b3 b4 pink pink"; 20]);
    assert!(updated.infer_text("pink pink")[sets(&model).find('b').unwrap()] > 0.9);
}

#[test]
fn a_handful_of_sentences_splits_by_subject() {
    let pets = ["I love cats and dogs", "My cats chase the dogs", "Dogs and cats are pets"];
    let money = ["The stock market fell", "Investors sold stock today", "The market worries investors"];
    let corpus = Corpus::from_texts([pets, money].concat(), &TextSettings::for_topics()).unwrap();
    for seed in 0..5 {
        let model =
            LdaParams { seed, ..LdaParams::new(2) }.check().unwrap().fit(&corpus, &Job::default()).unwrap().model;
        let topic = usize::from(model.infer_text("cats")[1] > 0.5);
        assert!(pets.iter().all(|text| model.infer_text(text)[topic] > 0.8), "seed {seed}");
        assert!(money.iter().all(|text| model.infer_text(text)[topic] < 0.2), "seed {seed}");
    }
}

/// Every document has the first word, and gives each of many topics the same sliver of it.
#[test]
fn a_frequent_words_expected_counts_add_up_to_its_count() {
    let ids = std::sync::Arc::new(textem_lda::corpus::WordIds::Unnamed(0));
    let document = |row: u32| {
        let entries = vec![(0, if row == 0 { 3e6 } else { 1.0 }), (1 + row % 50, 1.0)];
        Record::new(textem_lda::corpus::Body::Counts(entries, ids.clone()))
    };
    let corpus = Corpus::from_records((0..8000).map(document), &TextSettings::default()).unwrap();
    let [collapsed, vem] =
        both_methods(200).map(|params| LdaParams { alpha: Some(50.0), learn_alpha: false, ..params });
    let short = Method::Vem(VemParams { epochs: 1, rounds: 2, ..VemParams::default() });
    for params in [LdaParams { method: with_effort(0.1), ..collapsed }, LdaParams { method: short, ..vem }] {
        let total: f64 = fit(params, &corpus).word_counts(0).iter().map(|&count| f64::from(count)).sum();
        assert_relative_eq!(total - 3e6, 7999.0, max_relative = 0.01);
    }
}

#[test]
fn given_topics_keep_their_weight_in_an_update() {
    let lexicon = textem_lda::Lexicon::new(TextSettings::default(), ["red", "dog"].into_iter().collect()).unwrap();
    let weights = textem_lda::nalgebra::DMatrix::from_row_slice(2, 2, &[0.9, 0.1, 0.1, 0.9]);
    let model = LdaModel::from_topics(lexicon, &weights, vec![0.1; 2]).unwrap();
    let updated = update(&model, &["red dog dog dog"; 20]);
    assert_relative_eq!(updated.topic_words(), model.topic_words(), epsilon = 0.01);
}

#[test]
fn a_sweep_tries_the_method_that_it_is_given() {
    let corpus = drawn(5, 0).0;
    let [collapsed, vem] =
        both_methods(1).map(|params| params.check().unwrap().sweep(&corpus, &[4], 1, &Job::default()));
    assert_ne!(collapsed.unwrap().trials, vem.unwrap().trials);
}

#[test]
fn a_search_from_coarse_to_fine_finds_the_drawn_number_of_topics() {
    let sweep = LdaParams::new(1).check().unwrap().pick_topics(&drawn(7, 0).0, &Job::default()).unwrap();
    assert_eq!(sweep.fit.model.topics(), 7);
    assert!(sweep.trials.iter().map(|trial| trial.topics).eq([4, 5, 7, 10, 15, 20, 40]), "{:?}", sweep.trials);
}

#[test]
fn an_update_learns_eta_from_all_counts() {
    let method = Method::Collapsed(CollapsedParams { eta: Some(0.001), ..CollapsedParams::default() });
    let model = fit(LdaParams { method, ..LdaParams::new(2) }, &corpus(vec!["red blue", "dog cat"]));
    assert!(update(&model, &["red blue dog", "dog cat red"].repeat(50)).eta() > 10.0 * model.eta());
}

#[test]
fn topics_that_the_corpus_has_little_use_for_keep_some_alpha() {
    let model = fit(LdaParams::new(60), &drawn(5, 0).0);
    let mean = model.alpha().iter().sum::<f64>() / 60.0;
    assert!(model.alpha().iter().all(|&alpha| alpha > 0.3 * mean), "{:?}", model.alpha());
}
