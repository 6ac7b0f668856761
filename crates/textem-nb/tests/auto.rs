//! The default method, and the choice of documents to label.

mod common;

use std::collections::HashSet;

use common::*;
use textem_nb::*;

fn accuracy(model: &NaiveBayes, classes: usize) -> f64 {
    evaluate(model, &planted(classes, 600, 600, 99)).accuracy()
}

fn estimate(model: &NaiveBayes) -> &Estimate {
    model.training().estimate.as_ref().unwrap()
}

#[test]
fn unlabeled_text_helps_and_the_estimate_says_so() {
    let documents = planted(10, 1000, 30, 0);
    let model = fit(Method::Auto, &documents);
    assert!(accuracy(&model, 10) > 0.97 && accuracy(&fit(supervised(), &documents), 10) < 0.8);
    assert_eq!(estimate(&model).overall().total, 30);
    assert_eq!(estimate(&model).unlabeled.unwrap().helped(), Some(true));
    for (class, words) in model.telling_words(5).iter().enumerate() {
        assert!(words.len() == 5 && words.iter().all(|word| word.word.starts_with(&format!("c{class}w"))));
    }
}

#[test]
fn one_label_a_class_is_enough_but_gives_no_estimate() {
    let model = fit(Method::Auto, &planted(3, 600, 3, 1));
    assert!(accuracy(&model, 3) > 0.95);
    assert!(estimate(&model).overall().total == 0 && !estimate(&model).is_telling());
}

#[test]
fn it_works_with_no_unlabeled_text() {
    let model = fit(Method::Auto, &planted(3, 90, 90, 2));
    assert!(accuracy(&model, 3) > 0.95);
    assert_eq!(estimate(&model).unlabeled, None);
}

#[test]
fn class_shares_come_from_the_text_when_labels_were_picked_per_class() {
    let mut documents = planted(2, 2000, 10, 3);
    documents.retain(|record| matches!(record.id, Cell::Integer(id) if id < 10 || id % 2 == 0 || id % 18 == 1));
    assert_close(&fit(Method::Auto, &documents).prior(), &[0.9, 0.1], 0.03);
}

/// Each text is there three times, which would leak if the copies were in different folds.
#[test]
fn meaningless_labels_get_a_chance_estimate_and_modest_probabilities() {
    let noise = planted(1, 200, 0, 4).into_iter().zip(["a", "b"].into_iter().cycle());
    let documents: Vec<Record> = noise.flat_map(|(record, label)| vec![record.with_label(label); 3]).collect();
    let model = fit(Method::Auto, &documents);
    assert_close(&[estimate(&model).overall().share()], &[0.5], 0.1);
    let on_itself = evaluate(&model, &documents);
    assert_eq!((on_itself.held_out, on_itself.hits()), (600, estimate(&model).overall()));
    let claims = model.predict_all(&planted(1, 100, 0, 5)).unwrap();
    assert!(claims.iter().map(Prediction::probability).sum::<f64>() < 65.0);
}

#[test]
fn a_wrong_label_is_listed() {
    let mut documents = planted(3, 400, 60, 6);
    documents[7].label = Some("c0".into());
    let doubts = evaluate(&fit(Method::Auto, &documents), &documents).mislabeled;
    assert_eq!((&doubts[0].record.id, doubts[0].verdict.class), (&Cell::Integer(7), 1));
}

#[test]
fn seed_words_stand_in_for_labels_and_missing_ones_are_named() {
    let group = |name: &str, words: &[&str]| WordGroup {
        name: name.into(),
        words: words.iter().map(|&word| word.into()).collect(),
    };
    let groups =
        [group("c0", &["C0w1", "unicorn"]), group("c1", &["c1w5"]), group("c2", &["c2w9"]), group("c3", &["dragon"])];
    let corpus = corpus(&planted(3, 600, 0, 7));
    let targets = Targets::of(&corpus).with_words(&groups);
    let fit = NbParams::default().check().unwrap().fit_with(&corpus, &targets, &Job::default()).unwrap();
    assert!(accuracy(&fit.model, 3) > 0.95);
    assert!(
        ["unicorn", "dragon", "\"c3\" has no"]
            .iter()
            .zip(&fit.warnings)
            .filter(|(word, warning)| warning.contains(*word))
            .count()
            == 3
    );
}

#[test]
fn fractional_labels_lean_to_the_heavier_class() {
    let corpus = corpus(&planted(2, 300, 0, 8));
    let mut targets = Targets::new(["c0", "c1"]);
    for document in 0..20 {
        targets.label(document, 1 - document % 2, 0.2);
        targets.label(document, document % 2, 0.8);
    }
    let model = NbParams::default().check().unwrap().fit_with(&corpus, &targets, &Job::default()).unwrap().model;
    assert!(accuracy(&model, 2) > 0.95);
    assert_eq!(estimate(&model).overall().total, 20);
}

#[test]
fn an_update_keeps_what_the_unlabeled_text_taught_and_takes_a_new_class() {
    let model = fit(Method::Auto, &planted(3, 600, 6, 9));
    assert!(accuracy(&update(&model, &planted(3, 1, 1, 10)), 3) > 0.97);
    let grown = update(&model, &planted(4, 400, 8, 11));
    assert!(accuracy(&grown, 4) > 0.95);
    assert_eq!((&grown.training().class_sizes[..], grown.training().unlabeled), (&[4, 4, 4, 2][..], 986));
}

#[test]
fn suggestions_are_unlabeled_distinct_and_cover_every_class() {
    let mut documents = planted(8, 800, 0, 12);
    documents.extend(documents.clone());
    documents[0].label = Some("c0".into());
    let suggester =
        Suggester::new(documents.into_iter().map(Ok), &Method::Auto.text_settings(), 0, &Job::default()).unwrap();
    let picks = |skipped: HashSet<usize>, count| -> Vec<usize> {
        suggester.suggest(None, &HashSet::new(), &skipped, count).unwrap().iter().map(|pick| pick.0 % 800).collect()
    };
    let first = picks(HashSet::new(), 11);
    assert!((1..8).all(|class| first.iter().any(|number| number % 8 == class)));
    let all = picks([first[0]].into(), 5000);
    assert_eq!((all.len(), all.iter().collect::<HashSet<_>>().len()), (798, 798));
    assert!(!all.contains(&0) && !all.contains(&first[0]));
}

#[test]
fn new_labels_and_text_outweigh_what_a_poor_first_fit_made_of_the_old_text() {
    // The first two labels are swapped, so the first fit has all its unlabeled text in the wrong class.
    let mut first = planted(2, 400, 2, 13);
    (first[0].label, first[1].label) = (Some("c1".into()), Some("c0".into()));
    let model = fit(Method::Auto, &first);
    assert!(accuracy(&model, 2) < 0.1);
    assert!(accuracy(&update(&model, &planted(2, 400, 20, 14)), 2) > 0.97);
}

#[test]
fn after_an_update_a_new_text_is_not_taken_for_an_old_one_that_it_extends() {
    // The first fit drops the word "otter", and the update brings it back.
    let mut old = planted(2, 1200, 20, 15);
    old.extend(records(&[("c0", "c0w1"), ("c0", "c0w2 otter")]));
    let corpus = Corpus::from_records(old, &TextSettings::default()).unwrap();
    for method in methods() {
        let model = NbParams::new(method).check().unwrap().fit(&corpus, &Job::default()).unwrap().model;
        assert_eq!(model.lexicon().vocabulary().id("otter"), None);
        let model = update(&model, &records(&[("wild", "otter heron"), ("wild", "heron otter otter")]));
        let model = NaiveBayes::from_bytes(&model.to_bytes()).unwrap();
        let trained_on = |text| {
            let scores = evaluate(&model, &records(&[("c0", text)]));
            scores.held_out + scores.left_out
        };
        assert_eq!(["c0w1", "c0w2 otter", "c0w1 otter", "c0w2 heron"].map(trained_on), [1, 1, 0, 0], "{method}");
    }
}

#[test]
fn sorted_and_cycling_rows_give_equally_good_models() {
    let mut documents = planted(10, 2000, 40, 16);
    let cycling = accuracy(&fit(Method::Auto, &documents), 10);
    documents.sort_by_key(|record| record.id.number().map(|id| id as usize % 10));
    assert_close(&[accuracy(&fit(Method::Auto, &documents), 10)], &[cycling], 0.01);
}

/// With this many, a document is weighed against a shortlist of classes.
#[test]
fn very_many_classes_are_learned_and_estimated_alike_on_any_threads() {
    let short = |records: Vec<Record>| -> Vec<Record> {
        // A class has only four words of its own, so that the vocabulary stays small.
        let word = |word: &str| match word.split_once('w') {
            Some((class, number)) if !class.is_empty() => format!("{class}w{}", number.parse::<usize>().unwrap() % 4),
            _ => word.to_owned(),
        };
        let text = |record: &Record| Vec::from_iter(record.body.text().split(' ').take(5).map(word)).join(" ");
        records.iter().map(|record| Record { body: text(record).into(), ..record.clone() }).collect()
    };
    let records = short(planted(810, 5670, 2430, 1));
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| fit(Method::Auto, &records))
    };
    let (model, test) = (on(1), short(planted(810, 1620, 1620, 2)));
    let (scores, estimate) = (evaluate(&model, &test), model.training().estimate.as_ref().unwrap().accuracy());
    assert!(
        scores.accuracy() > 0.93 && (estimate.value - scores.accuracy()).abs() < 0.04,
        "{estimate:?} {}",
        scores.accuracy()
    );
    assert!(
        scores.calibration_error() < 0.05
            && model.telling_words(1)[7][0].word.starts_with(&format!("{}w", model.classes()[7]))
    );
    assert!(model.to_bytes() == on(3).to_bytes() && NaiveBayes::from_bytes(&model.to_bytes()).unwrap() == model);
    let explanation = model.explain(model.lexicon().encode_text("c7w1 w3").row(), None).unwrap();
    assert_close(&[explanation.score], &[explanation.prediction.scores[explanation.class]], 1e-3);
    assert!(evaluate(&update(&model, &records[..20]), &test).accuracy() > 0.93);
}
