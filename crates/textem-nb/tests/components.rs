//! Rare classes, text that no label covers, known shares, and weights.

mod common;

use std::collections::HashSet;

use common::*;
use textem_nb::*;

/// Twenty subjects, of which ten documents of the first are `wanted`, and ten of the others `other`.
fn one_against_the_rest() -> Vec<Record> {
    let label = |(number, record): (usize, Record)| match (number % 20, number) {
        (0, ..200) => record.with_label("wanted"),
        (1.., ..11) => record.with_label("other"),
        _ => record,
    };
    planted(20, 3000, 0, 0).into_iter().enumerate().map(label).collect()
}

fn fit_to(records: &[Record], change: impl FnOnce(Targets) -> Targets) -> Result<NaiveBayes> {
    let corpus = corpus(records);
    Ok(NbParams::default().check()?.fit_with(&corpus, &change(Targets::of(&corpus)), &Job::default())?.model)
}

fn familiarity(model: &NaiveBayes, record: &Record) -> f64 {
    model.familiarity(model.lexicon().encode_text(&record.body.text()).row()).unwrap().unwrap()
}

#[test]
fn a_rare_class_keeps_its_size_against_everything_else_and_through_an_update() {
    let model = fit(Method::Auto, &one_against_the_rest());
    assert_eq!(model.catch_all(), model.class_of(&"other".into()));
    for model in [&model, &update(&model, &planted(20, 1000, 0, 2))] {
        assert_close(&model.prior(), &[0.95, 0.05], 0.015);
        let answers = model.predict_all(&planted(20, 1000, 0, 1)).unwrap();
        let wrong = answers.iter().enumerate().filter(|(number, answer)| (answer.class() == 1) != (number % 20 == 0));
        assert!(wrong.count() <= 10);
    }
    assert_eq!(model.baseline().0, 0);
}

#[test]
fn classes_that_cover_the_corpus_have_no_further_components() {
    let model = fit(Method::Auto, &planted(5, 2000, 50, 3));
    assert!(model.catch_all().is_none() && model.uncovered(3).is_empty());
    assert!(planted(5, 100, 0, 4).iter().filter(|record| familiarity(&model, record) < UNFAMILIAR).count() <= 2);
}

#[test]
fn subjects_with_no_label_are_named_asked_about_and_do_no_harm() {
    let mut documents = planted(6, 2400, 60, 5);
    documents.iter_mut().enumerate().filter(|(number, _)| number % 6 >= 3).for_each(|(_, record)| record.label = None);
    let model = fit(Method::Auto, &documents);
    assert_close(&model.corpus_shares(), &[1.0 / 6.0; 3], 0.03);
    assert!(evaluate(&model, &planted(3, 300, 300, 6)).accuracy() > 0.97);
    assert!(
        model.uncovered(3).iter().flat_map(|group| &group.words).all(|word| ["c3", "c4", "c5"].contains(&&word[..2]))
    );
    let new = planted(6, 300, 0, 7);
    let misjudged = new
        .iter()
        .enumerate()
        .filter(|(number, record)| (familiarity(&model, record) < UNFAMILIAR) != (number % 6 >= 3));
    assert!(misjudged.count() < 15);

    let suggester =
        Suggester::new(documents.into_iter().map(Ok), model.lexicon().settings(), 0, &Job::default()).unwrap();
    let picks = suggester.suggest(Some(&model), &HashSet::new(), &HashSet::new(), 9).unwrap();
    assert!(picks.iter().filter(|pick| pick.0 % 6 >= 3).count() >= 6);

    let completed = update(&model, &planted(6, 600, 120, 8));
    assert!(
        completed.corpus_shares().iter().sum::<f64>() > 0.85
            && evaluate(&completed, &planted(6, 300, 300, 9)).accuracy() > 0.95
    );
}

#[test]
fn one_known_word_does_not_make_a_strange_text_familiar() {
    for method in methods() {
        let model = fit(method, &planted(3, 600, 30, 10));
        assert!(familiarity(&model, &Record::new("the heron waits by the c0w1 for a careless eel to pass")) < 0.01);
        assert!(familiarity(&model, &planted(3, 1, 0, 11)[0]) > 0.9);
    }
}

#[test]
fn known_shares_hold_in_the_probabilities_and_are_checked() {
    // No word tells these classes apart.
    let noise = planted(1, 1000, 0, 12).into_iter().enumerate();
    let documents: Vec<Record> = noise
        .map(|(number, record)| record.with_label(["a", "b", ""][if number < 20 { number % 2 } else { 2 }]))
        .collect();
    let with = |shares: &[(&str, f64)]| {
        fit_to(&documents, |targets| {
            targets.with_shares(shares.iter().map(|&(name, share)| (name.into(), share)).collect())
        })
    };
    let model = with(&[("A", 0.1)]).unwrap();
    let claimed =
        model.predict_all(&documents[20..]).unwrap().iter().map(|answer| answer.probabilities[0] / 980.0).sum();
    assert_close(&[model.prior()[0], claimed, update(&model, &planted(1, 200, 0, 13)).prior()[0]], &[0.1; 3], 0.01);
    for wrong in
        [&[("c", 0.1)][..], &[("a", 4.0)], &[("a", 0.5), ("b", 0.3)], &[("a", 0.1), ("a", 0.2)], &[("a", f64::NAN)]]
    {
        assert!(matches!(with(wrong), Err(Error::Settings(_))), "{wrong:?}");
    }
}

#[test]
fn weights_count_for_unlabeled_documents_too() {
    let documents = planted(2, 1000, 10, 14);
    let weights = (0..1000).map(|number| if number % 2 == 0 && number >= 10 { 3.0 } else { 1.0 }).collect();
    assert_close(&fit_to(&documents, |targets| targets.with_weights(weights)).unwrap().prior(), &[0.75, 0.25], 0.03);
    assert!(fit_to(&documents, |targets| targets.with_weights(vec![1.0; 3])).is_err());
}

#[test]
fn class_names_teach_only_if_the_labels_bear_them_out() {
    let named = |shift: usize| {
        let mut documents = planted(8, 240, 240, 15);
        let name = |class: usize| format!("name{}", char::from(b'a' + class as u8 % 8));
        for (number, record) in documents.iter_mut().enumerate() {
            let text = format!(
                "{} {}",
                record.body.text(),
                if number / 8 % 4 == 0 { name(number % 8) } else { String::new() }
            );
            *record = Record::new(text).with_label(name(number % 8 + shift));
        }
        fit(Method::Auto, &documents).predict_text("namea")
    };
    let (right, misleading) = (named(0), named(1));
    assert_eq!((right.class(), misleading.class()), (0, 1));
    assert!(right.scores[0] > misleading.scores[1]);
}
